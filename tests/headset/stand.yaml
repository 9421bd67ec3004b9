# One arm, with its gripper a hand's breadth from an arrester on a stand.
format: 1
rules: cn-10kv
arms:
  - {name: right, model: ur5, tool: gripper, start_deg: [177, -67, 121, 126, -87, -84]}
parts:
  - {name: stand, potential: insulating, capsule: {from: [0.8, 0.1, -0.2], to: [0.8, 0.1, 0.08], radius: 0.02}}
  - {name: wire-a, potential: A, capsule: {from: [1.6, -1.5, 1], to: [1.6, 1.5, 1], radius: 0.008}}
seats:
  - {name: stand-top, rests_on: stand, xyz: [0.8, 0.1, 0.1], rpy_deg: [0, 0, 180]}
items:
  - {name: arrester, kind: arrester, seat: stand-top}
job:
  - {name: Take the arrester, arm: right, take: arrester}
