# Two arms on one base, under two phases. Turning a shoulder towards 0 lays that arm on the wire in front of it.
format: 1
title: Two wires
rules: contact-only
speed: {joint_deg_s: 180, joint_acceleration_deg_s2: 800}
arms:
  - {name: left, model: ur5, base: {xyz: [0, 0.45, 0]}, start_deg: [0, -90, 0, -90, 0, 0]}
  - {name: right, model: ur5, base: {xyz: [0, -0.45, 0]}, start_deg: [0, -90, 0, -90, 0, 0]}
parts:
  - {name: wire-a, potential: A, capsule: {from: [-0.3, 0.05, 0.6], to: [-0.3, 1.5, 0.6], radius: 0.008}}
  - {name: wire-c, potential: C, capsule: {from: [-0.3, -1.5, 0.6], to: [-0.3, -0.05, 0.6], radius: 0.008}}
job:
  - {name: Lean back, arm: left, move: {joints_deg: [0, -100, 0, -90, 0, 0]}, why: "It is {clear} <b>there</b>."}
  - {name: Stand up, arm: left, move: {joints_deg: [0, -90, 0, -90, 0, 0]}}
