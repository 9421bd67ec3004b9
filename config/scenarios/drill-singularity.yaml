format: 1
title: Backing out of a singularity
summary: Free an arm whose elbow is straight and whose wrist is in line, one joint at a time.
drill: true
rules: cn-10kv

pole: {span: 50, sag: 0.5}
platform:
  xyz: [3.2, -1.1, 8.75]
  yaw_deg: 180
  truck: {xy: [7.0, -2.0], yaw_deg: 90}

arms:
  - {name: right, model: ur5, tool: gripper, start_deg: [180, -50, 0, -130, 0, 0]}

job:
  - name: Bend the elbow
    arm: right
    move: {joints_deg: [180, -50, 50, -130, 0, 0]}
    why: A straight arm cannot move its tool outwards, and is slow to move it inwards. Jog the elbow joint to 50°.
  - name: Turn the wrist out of line
    arm: right
    move: {joints_deg: [180, -50, 50, -130, -60, 0]}
    why: With wrist 2 at zero, wrists 1 and 3 turn about parallel axes, and one way of turning is lost. Jog wrist 2 to -60°.
  - name: Move to the mark
    arm: right
    move: {xyz: [2.55, -1.2, 9.25], rpy_deg: [-90, 0, 90]}
    why: Away from both singularities, the tool follows your hand in every direction again.
