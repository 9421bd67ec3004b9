format: 1
rules: contact-only
dead: true
margin: {tracking: 0.03, calibration: 0.02}
arms:
  - {name: left, model: ur5, tool: gripper, start_deg: [0, -90, 60, -90, 0, 0]}
parts:
  - {name: wire-a, potential: A, capsule: {from: [0.6, -1, 0.9], to: [0.6, 1, 0.9], radius: 0.008}}
job:
  - {name: Turn a little, arm: left, move: {joints_deg: [4, -90, 60, -90, 0, 10]}}
