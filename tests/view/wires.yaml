# Two arms under two wires. Turning a shoulder towards 0 lays that arm on the wire in front of it.
format: 1
title: "Wires \x01<b>&"
rules: contact-only
speed: {joint_deg_s: 180, joint_acceleration_deg_s2: 800}
arms:
  - {name: left, model: ur5, tool: gripper, base: {xyz: [0, 0.45, 0]}, start_deg: [0, -90, 0, -90, 0, 0]}
  - {name: right, model: ur5e, base: {xyz: [0, -0.45, 0]}, start_deg: [0, -90, 0, -90, 0, 0]}
parts:
  - {name: wire-a, potential: A, capsule: {from: [-0.3, 0.05, 0.6], to: [-0.3, 1.5, 0.6], radius: 0.008}}
  - {name: wire-c, potential: C, capsule: {from: [-0.3, -1.5, 0.6], to: [-0.3, -0.05, 0.6], radius: 0.008}}
  - {name: crate, potential: earth, box: {centre: [0.65, 0.45, 0.2], size: [0.3, 0.4, 0.4]}}
switches:
  - {name: spare-blade, hinge: [0, 2, 1], closed_tip: [0.3, 2, 1], open_tip: [0, 2, 1.3]}
job:
  - {name: Lean over, arm: right, move: {joints_deg: [0, -110, -70, -90, 90, 0]}, seconds: 1}
  - {name: Draw a line, arm: right, line: {xyz: [0.55, -0.3, 0.6]}, seconds: 1.5, pen: true}
