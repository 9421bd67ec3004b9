format: 1
title: Connect a branch lead to phase A
summary: Strip the main conductor, hang a clamp on it, and present the branch's lead with one arm while the other tightens.
rules: cn-10kv

pole: {sheathed: true, arresters: [], disconnectors: []}

# The branch is unloaded and unearthed, so it floats until the lead joins it to the line.
equipment:
  - {name: branch-crossarm, kind: crossarm, xyz: [0, -0.14, 8.75]}
  - {name: branch-bracket, kind: outrigger, xyz: [0.7, -0.17, 8.78]}
  - {name: branch-insulator, kind: insulator, xyz: [0.7, -0.5, 8.78]}
  - {name: parking-insulator, kind: insulator, xyz: [0.7, -1.1, 8.78]}
  - {name: branch-pole, kind: pole, xyz: [-25, -0.36, 0]}
  - {name: far-crossarm, kind: crossarm, xyz: [-25.14, -0.36, 8.59], rpy_deg: [0, 0, -90]}
  - {name: far-insulator, kind: insulator, xyz: [-25.14, -1.0, 8.62]}
parts:
  - {name: branch-wire, potential: floating, capsule: {from: [0.74, -0.5, 9.06], to: [-25.14, -1.0, 8.9], radius: 0.0075}}

seats:
  - {name: branch-terminal, rests_on: branch-wire, xyz: [0.74, -0.5, 9.06], rpy_deg: [0, -90, 0], lift: [1, 0, 0]}
  - {name: lead-park, rests_on: parking-insulator, xyz: [0.74, -1.1, 9.06], rpy_deg: [0, -95, 30], lift: [0.5, 0, 0.87]}
  - {name: wire-cover-seat, rests_on: wire-a, xyz: [0.7, -0.752, 9.788], rpy_deg: [2.2, 15, 0], lift: [0.97, 0, -0.26]}
  - {name: tap-point, rests_on: wire-a, sheathed: true, xyz: [0.7, -1.4, 9.763], lift: [0.8, 0, -0.6]}
  - name: clamp-mouth
    rests_on: tap-point
    xyz: [0.718, -1.33, 9.663]
    rpy_deg: [0, -60, 0]
    lift: [0.87, 0, -0.5]
    nut: {xyz: [0.7, -1.47, 9.65]}

leads:
  - {name: branch-lead, length: 1.3, ends: {branch: branch-terminal, line: lead-park}}

platform:
  xyz: [1.87, -1.4, 8.87]
  yaw_deg: 180
  truck: {xy: [6.0, -2.0], yaw_deg: 90}
  fittings:  # in the platform's frame: +X faces the work, +Y is to the left
    - {name: front-fork, potential: floating, capsule: {from: [-0.1, 0.6, -0.3], to: [-0.1, 0.83, -0.05], radius: 0.012}}
    - {name: back-fork, potential: floating, capsule: {from: [-0.4, 0.6, -0.3], to: [-0.4, 0.83, -0.05], radius: 0.012}}
    - {name: cover-rack, potential: insulating, capsule: {from: [-0.72, -0.25, -0.3], to: [-0.72, -0.25, -0.23], radius: 0.03}}
    - {name: clamp-stand, potential: floating, capsule: {from: [-0.45, -0.58, -0.3], to: [-0.45, -0.75, -0.23], radius: 0.012}}
  seats:
    - {name: stripper-rod-seat, keeps: stripper-rod, rests_on: front-fork, xyz: [-0.1, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: socket-rod-seat, keeps: socket-rod, rests_on: back-fork, xyz: [-0.4, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: cover-seat, rests_on: cover-rack, xyz: [-0.72, -0.25, -0.16], rpy_deg: [0, -90, 45]}
    - {name: clamp-seat, rests_on: clamp-stand, xyz: [-0.45, -0.75, -0.2], rpy_deg: [0, -90, 0]}

arms:
  - {name: left, model: ur5, tool: stripper-rod, start_deg: [250, -110, 100, -170, -90, 0]}
  - {name: right, model: ur5, tool: clamp-rod, start_deg: [110, -110, 100, -170, -90, 0]}

items:
  - {name: stripper-rod, kind: stripper-rod}
  - {name: socket-rod, kind: socket-rod, seat: socket-rod-seat}
  - {name: clamp-rod, kind: clamp-rod}
  - {name: line-cover, kind: line-cover, seat: cover-seat}
  - {name: tap-clamp, kind: tap-clamp, seat: clamp-seat}

job:
  - name: Take the line cover
    arm: right
    take: line-cover
    why: A sheath is not rated insulation. The conductor counts as bare until a cover is on it.
  - name: Cover phase A
    arm: right
    put: wire-cover-seat
    why: The lead will pass under this stretch, which is the nearest to the earthed crossarm.
  - name: Strip the main conductor
    arm: left
    strip: tap-point
    why: The clamp needs clean, bright metal. A joint over sheath or oxide runs hot.
  - name: Change to the socket rod
    arm: left
    change_tool: socket-rod
    why: The socket must be ready before the lead is live, so that the lead is never left loose in the clamp.
  - name: Take the tap clamp
    arm: right
    take: tap-clamp
    why: The clamp will be live as soon as it touches the conductor, so it goes up on the rod.
  - name: Hang it on the bared conductor
    arm: right
    put: tap-point
    why: With the clamp in place first, the lead has only one short move to make.
  - name: Take the lead's free end
    arm: right
    take: branch-lead.line
    why: The lead is already fixed at its dead end. Its free end must stay under control from now on.
  - name: Present it to the clamp
    arm: right
    put: clamp-mouth
    why: As the lead touches the clamp, all of it and the whole branch become live. Keep it away from the steelwork, and hold on.
  - name: Tighten the clamp
    arm: left
    bolt: clamp-mouth
    why: One arm holds the lead while the other tightens, or the live lead could slip out and swing.
  - name: Let go of the lead
    arm: right
    release: branch-lead.line
    why: Only a tight clamp may be trusted with the lead.
  - name: Withdraw the socket rod
    arm: left
    move: {joints_deg: [250, -110, 100, -170, -90, 0]}
    why: One rod at a time is near the line, unless the work needs both.
  - name: Uncover phase A
    arm: right
    take: line-cover
    why: Covers come off last, in the reverse of the order in which they went on.
  - name: Stow the cover
    arm: right
    put: cover-seat
    why: Nothing may be left on the line, or loose on the platform.
  - name: Withdraw the clamp rod
    arm: right
    move: {joints_deg: [110, -110, 100, -170, -90, 0]}
    why: The platform may move only when both rods are well clear of the line.
