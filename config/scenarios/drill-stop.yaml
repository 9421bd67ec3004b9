format: 1
title: Stopping in an emergency
summary: The arm sets off towards the line by itself. Stop it in time, and bring it back.
drill: true
rules: cn-10kv

pole: {arresters: [], disconnectors: []}
platform:
  xyz: [1.55, -1.6, 9.3]
  yaw_deg: 180
  truck: {xy: [5.5, -2.5], yaw_deg: 90}

arms:
  - {name: right, model: ur5, tool: gripper, start_deg: [60, -110, 100, -170, -90, 0]}

job:
  - name: Stop the arm
    arm: right
    stop: {joints_deg: [175, -70, 60, -170, -90, 0]}
    seconds: 7
    why: When an arm does anything that you did not ask for, stop it first and think afterwards. Letting go is not enough.
  - name: Bring the arm back
    arm: right
    move: {joints_deg: [60, -110, 100, -170, -90, 0]}
    why: After a stop, let go of the clutch and look at the gaps before you move again.
