format: 1
title: Replace the arrester on phase A
rules: cn-10kv

pole: {span: 50, sag: 0.5}

platform:
  xyz: [1.4, -1.1, 8.8]
  yaw_deg: 180
  truck: {xy: [5.5, -2.0], yaw_deg: 90}
  fittings:  # in the platform's frame: +X faces the work, +Y is to the left
    - {name: front-fork, potential: floating, capsule: {from: [-0.1, 0.6, -0.3], to: [-0.1, 0.83, -0.05], radius: 0.012}}
    - {name: back-fork, potential: floating, capsule: {from: [-0.4, 0.6, -0.3], to: [-0.4, 0.83, -0.05], radius: 0.012}}
    - {name: cover-rack, potential: insulating, capsule: {from: [-0.8, 0.3, -0.3], to: [-0.8, 0.3, 0.6], radius: 0.015}}
    - {name: front-stand, potential: floating, capsule: {from: [-0.45, -0.55, -0.3], to: [-0.45, -0.55, -0.02], radius: 0.02}}
    - {name: back-stand, potential: floating, capsule: {from: [-0.55, -0.3, -0.3], to: [-0.55, -0.3, -0.02], radius: 0.02}}
  seats:
    - {name: clamp-rod-seat, rests_on: front-fork, xyz: [-0.1, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: socket-rod-seat, rests_on: back-fork, xyz: [-0.4, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: cover-seat, rests_on: cover-rack, xyz: [-0.8, 0.3, 0.65], rpy_deg: [0, 0, 0]}
    - {name: new-stand, rests_on: front-stand, xyz: [-0.45, -0.55, 0]}
    - {name: old-stand, rests_on: back-stand, xyz: [-0.55, -0.3, 0]}

arms:
  - {name: left, model: ur5, tool: clamp-rod, start_deg: [90, -90, 60, -150, -90, 0]}
  - {name: right, model: ur5, tool: gripper, start_deg: [90, -120, 120, -180, -90, 0]}

items:
  - {name: clamp-rod, kind: clamp-rod}
  - {name: socket-rod, kind: socket-rod, seat: socket-rod-seat}
  - {name: line-cover, kind: line-cover, seat: cover-seat}
  - {name: new-arrester, kind: arrester, seat: new-stand}
