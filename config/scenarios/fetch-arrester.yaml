# The first experiment of Lu, Yang, Li and Guo (2021): three quintic segments, at rest at each of four points.
format: 1
title: Fetch the arrester
rules: contact-only

pole: {span: 50, sag: 0.5}
platform:
  xyz: [1.45, -1.1, 8.85]
  yaw_deg: 180
  truck: {xy: [5.5, -2.0], yaw_deg: 90}

arms:
  - {name: left, model: ur5, tool: clamp-rod, start_deg: [90, -90, 60, -150, -90, 0]}
  - {name: right, model: ur5, tool: gripper, start_deg: [70, -125, 125, -150, -90, 90]}

job:
  - {name: Near the pole, arm: right, move: {joints_deg: [125, -90, 70, -160, -60, 90]}, seconds: 4}
  - {name: Near the arrester, arm: right, move: {xyz: [0.97, -0.75, 9.325], rpy_deg: [180, 90, 0]}, seconds: 3}
  - {name: At the arrester, arm: right, move: {xyz: [0.815, -0.75, 9.325]}, seconds: 3}
