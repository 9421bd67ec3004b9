# The second experiment of Lu, Yang, Li and Guo (2021): the tool draws a circle through inverse kinematics.
format: 1
title: Draw a circle
rules: contact-only

pole: {span: 50, sag: 0.5}
platform:
  xyz: [1.75, -1.1, 8.85]
  yaw_deg: 180
  truck: {xy: [5.5, -2.0], yaw_deg: 90}

arms:
  - {name: left, model: ur5, tool: clamp-rod, start_deg: [90, -90, 60, -150, -90, 0]}
  - {name: right, model: ur5, tool: gripper, start_deg: [160, -120, 110, -170, -70, 90]}

job:
  - {name: To the top of the circle, arm: right, move: {xyz: [1.05, -0.7, 9.5], rpy_deg: [180, 90, 0]}, seconds: 3}
  - {name: Draw the circle, arm: right, circle: {centre: [1.05, -0.7, 9.35], axis: [1, 0, 0]}, seconds: 10, pen: true}
