format: 1
title: The controls
summary: Move the gripper, turn it, and carry an arrester from one stand to another, far from the line.
drill: true
rules: cn-10kv

pole: {span: 50, sag: 0.5}
platform:
  xyz: [3.2, -1.1, 8.75]
  yaw_deg: 180
  truck: {xy: [7.0, -2.0], yaw_deg: 90}
  fittings:
    - {name: front-stand, potential: floating, capsule: {from: [0.1, -0.2, -0.3], to: [0.75, -0.2, 0.08], radius: 0.02}}
    - {name: back-stand, potential: floating, capsule: {from: [0.1, 0.2, -0.3], to: [0.75, 0.15, 0.08], radius: 0.02}}
  seats:
    - {name: new-stand, rests_on: front-stand, xyz: [0.75, -0.2, 0.1], rpy_deg: [0, 0, 180]}
    - {name: old-stand, rests_on: back-stand, xyz: [0.75, 0.15, 0.1], rpy_deg: [0, 0, 180]}

arms:
  - {name: right, model: ur5, tool: gripper, start_deg: [180, -120, 125, -5, 90, -90]}

items:
  - {name: new-arrester, kind: arrester, seat: new-stand}

job:
  - name: Move to the mark
    arm: right
    move: {xyz: [2.6, -1.3, 9.2], rpy_deg: [180, 90, 0]}
    why: The tool follows you only while you hold the clutch. Let go, and it stops. Pull the trigger at the mark.
  - name: Turn the gripper
    arm: right
    move: {xyz: [2.6, -0.95, 9.15], rpy_deg: [180, 90, -30]}
    why: A mark has a direction as well as a place. Fine mode helps with the last few millimetres.
  - name: Take the arrester
    arm: right
    take: new-arrester
    why: Come in slowly and straight. The trigger closes the fingers; then lift it clear.
  - name: Set it on the other stand
    arm: right
    put: old-stand
    why: Pull the trigger only at the mark. Anywhere else, what you hold falls to the ground.
  - name: Withdraw the gripper
    arm: right
    move: {joints_deg: [180, -120, 125, -5, 90, -90]}
    why: Every job ends with the arms drawn in.
