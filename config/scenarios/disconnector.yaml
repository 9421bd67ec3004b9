format: 1
title: Open and close the disconnectors
summary: Open three blades with the hook rod, in the right order, and close them again.
rules: cn-10kv

# The breaker on the cable is open, so the blades carry no load. Phase A is the windward one.
pole: {span: 50, sag: 0.5}

platform:
  xyz: [0, 2.55, 8.55]
  yaw_deg: -90
  truck: {xy: [4.0, 4.5], yaw_deg: 90}

arms:
  - {name: left, model: ur5, tool: hook-rod, start_deg: [180, -150, 125, -155, -90, 0]}
  - {name: right, model: ur5, tool: hook-rod, start_deg: [180, -150, 125, -155, -90, 0]}

job:
  - name: Open the middle blade
    arm: left
    open: blade-b
    why: The middle blade has a neighbour on each side, so it goes first. The first blade to open draws the smallest arc.
  - name: Open the leeward blade
    arm: right
    open: blade-c
    why: The second blade draws the longest arc. On the leeward side the wind carries it away from the other phases.
  - name: Open the windward blade
    arm: left
    open: blade-a
    why: The last blade breaks almost no current. Pull it through its whole arc in one stroke, and check all three gaps.
  - name: Close the windward blade
    arm: left
    close: blade-a
    why: Closing is the reverse of opening. The first blade makes no circuit, so it is the one that may be upwind.
  - name: Close the leeward blade
    arm: right
    close: blade-c
    why: An arc here blows away from the others. Push the blade home firmly, so that its latch catches.
  - name: Close the middle blade
    arm: left
    close: blade-b
    why: The middle blade comes last, once both of its neighbours are safely latched.
  - name: Withdraw the left rod
    arm: left
    move: {joints_deg: [180, -150, 125, -155, -90, 0]}
    why: The platform may move only when both rods are well clear of the line.
  - name: Withdraw the right rod
    arm: right
    move: {joints_deg: [180, -150, 125, -155, -90, 0]}
    why: The platform may move only when both rods are well clear of the line.
