format: 1
title: Replace the arrester on phase A
rules: cn-10kv

pole: {span: 50, sag: 0.5}

platform:
  xyz: [1.54, -1.1, 8.75]
  yaw_deg: 180
  truck: {xy: [5.5, -2.0], yaw_deg: 90}
  fittings:  # in the platform's frame: +X faces the work, +Y is to the left
    - {name: front-fork, potential: floating, capsule: {from: [-0.1, 0.6, -0.3], to: [-0.1, 0.83, -0.05], radius: 0.012}}
    - {name: back-fork, potential: floating, capsule: {from: [-0.4, 0.6, -0.3], to: [-0.4, 0.83, -0.05], radius: 0.012}}
    - {name: cover-rack, potential: insulating, capsule: {from: [-0.72, 0.25, -0.3], to: [-0.72, 0.25, -0.23], radius: 0.03}}
    - {name: front-stand, potential: floating, capsule: {from: [-0.38, -0.6, -0.3], to: [-0.38, -0.86, -0.02], radius: 0.02}}
    - {name: back-stand, potential: floating, capsule: {from: [-0.62, -0.5, -0.3], to: [-0.62, -0.5, -0.02], radius: 0.02}}
  seats:
    - {name: clamp-rod-seat, keeps: clamp-rod, rests_on: front-fork, xyz: [-0.1, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: socket-rod-seat, keeps: socket-rod, rests_on: back-fork, xyz: [-0.4, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: cover-seat, rests_on: cover-rack, xyz: [-0.72, 0.25, -0.16], rpy_deg: [0, -90, 45]}
    - {name: new-stand, rests_on: front-stand, xyz: [-0.38, -0.86, 0], rpy_deg: [0, 0, 55]}
    - {name: old-stand, rests_on: back-stand, xyz: [-0.62, -0.5, 0], rpy_deg: [0, 0, 15]}

arms:
  - {name: left, model: ur5, tool: clamp-rod, start_deg: [90, -90, 60, -150, -90, 0]}
  - {name: right, model: ur5, tool: gripper, start_deg: [0, -25, -125, -30, 90, 0]}

items:
  - {name: clamp-rod, kind: clamp-rod}
  - {name: socket-rod, kind: socket-rod, seat: socket-rod-seat}
  - {name: line-cover, kind: line-cover, seat: cover-seat}
  - {name: new-arrester, kind: arrester, seat: new-stand}

job:
  - {name: Take the line cover, arm: left, take: line-cover}
  - {name: Cover phase A, arm: left, put: cover-a}
  - {name: Take the live lead off the line, arm: left, take: lead-a.line}
  - {name: Park its line end, arm: left, put: outer-park-a}
  - {name: Change to the socket rod, arm: left, change_tool: socket-rod}
  - {name: Take the lead off the arrester, arm: right, take: lead-a.arrester}
  - {name: Park its arrester end, arm: right, put: inner-park-a}
  - {name: Take off the earth lead, arm: right, take: earth-lead-a.arrester}
  - {name: Park the earth lead, arm: right, put: earth-park-a}
  - {name: Hold the old arrester, arm: right, hold: arrester-a}
  - {name: Undo its nut, arm: left, unbolt: mount-a}
  - {name: Lift it off, arm: right, take: arrester-a}
  - {name: Stow it, arm: right, put: old-stand}
  - {name: Take the new arrester, arm: right, take: new-arrester}
  - {name: Set it on the mount, arm: right, put: mount-a}
  - {name: Tighten its nut, arm: left, bolt: mount-a}
  - {name: Let go of it, arm: right, release: new-arrester}
  - {name: Change to the clamp rod, arm: left, change_tool: clamp-rod}
  - {name: Take the earth lead, arm: right, take: earth-lead-a.arrester}
  - {name: Fit the earth lead, arm: right, put: lug-a}
  - {name: Take the lead's arrester end, arm: right, take: lead-a.arrester}
  - {name: Fit it to the arrester, arm: right, put: top-a}
  - {name: Withdraw the gripper, arm: right, move: {joints_deg: [0, -25, -125, -30, 90, 0]}}
  - {name: Take the lead's line end, arm: left, take: lead-a.line}
  - {name: Connect it to the line, arm: left, put: line-a}
  - {name: Uncover phase A, arm: left, take: line-cover}
  - {name: Stow the cover, arm: left, put: cover-seat}
  - {name: Withdraw the rod, arm: left, move: {joints_deg: [90, -90, 60, -150, -90, 0]}}
