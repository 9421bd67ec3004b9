# Two arms that face a live wire. The operator's place is 0.9 m behind them and 1 m up, looking along +X.
format: 1
rules: cn-10kv
arms:
  - {name: left, model: ur5, tool: gripper, base: {xyz: [0, 0.45, 0]}, start_deg: [180, -110, 110, -180, -90, 0]}
  - {name: right, model: ur5, tool: gripper, base: {xyz: [0, -0.45, 0]}, start_deg: [180, -110, 110, -180, -90, 0]}
parts:
  - {name: wire-a, potential: A, capsule: {from: [1.15, -1.5, 0.7], to: [1.15, 1.5, 0.7], radius: 0.008}}
