format: 1
title: Keeping distance
summary: Take the bare gripper round a live conductor without coming within 0.4 m of it.
drill: true
rules: cn-10kv

pole: {arresters: [], disconnectors: []}
platform:
  xyz: [1.7, -1.6, 9.15]
  yaw_deg: 180
  truck: {xy: [5.5, -2.5], yaw_deg: 90}

arms:
  - {name: right, model: ur5, tool: gripper, start_deg: [180, -120, 130, -10, 90, -180]}

job:
  - name: Go beside the conductor
    arm: right
    move: {xyz: [1.19, -1.7, 9.75], rpy_deg: [-90, 0, 90]}
    why: The gripper is metal, so it keeps 0.4 m from anything live. Watch the gap, and listen to the warning as it shrinks.
  - name: Go beneath the conductor
    arm: right
    move: {joints_deg: [179, -48, 91, -43, 89, -180]}
    why: The straight way cuts through the distance that you must keep. Go down first, and then in.
  - name: Go along the conductor
    arm: right
    move: {joints_deg: [138, -50, 90, -40, 48, -180]}
    why: The distance binds the whole arm. Watch the elbow and the wrist as well as the tool.
  - name: Withdraw the gripper
    arm: right
    move: {joints_deg: [180, -120, 130, -10, 90, -180]}
    why: Leave the way that you came, out first and then up.
