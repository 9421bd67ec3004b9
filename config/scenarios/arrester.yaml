format: 1
title: Replace the arrester on phase A
summary: Cover up, take off the leads, change the unit, reconnect and uncover.
rules: cn-10kv

pole: {span: 50, sag: 0.5}

platform:
  xyz: [1.54, -1.1, 8.75]
  yaw_deg: 180
  truck: {xy: [5.5, -2.0], yaw_deg: 90}
  fittings:  # in the platform's frame: +X faces the work, +Y is to the left
    - {name: front-fork, potential: floating, capsule: {from: [-0.1, 0.6, -0.3], to: [-0.1, 0.83, -0.05], radius: 0.012}}
    - {name: back-fork, potential: floating, capsule: {from: [-0.4, 0.6, -0.3], to: [-0.4, 0.83, -0.05], radius: 0.012}}
    - {name: cover-rack, potential: insulating, capsule: {from: [-0.72, 0.25, -0.3], to: [-0.72, 0.25, -0.23], radius: 0.03}}
    - {name: front-stand, potential: floating, capsule: {from: [-0.38, -0.6, -0.3], to: [-0.38, -0.86, -0.02], radius: 0.02}}
    - {name: back-stand, potential: floating, capsule: {from: [-0.62, -0.5, -0.3], to: [-0.62, -0.5, -0.02], radius: 0.02}}
  seats:
    - {name: clamp-rod-seat, keeps: clamp-rod, rests_on: front-fork, xyz: [-0.1, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: socket-rod-seat, keeps: socket-rod, rests_on: back-fork, xyz: [-0.4, 0.86, 0], rpy_deg: [180, 0, 0], lift: [0, 1, 0]}
    - {name: cover-seat, rests_on: cover-rack, xyz: [-0.72, 0.25, -0.16], rpy_deg: [0, -90, 45]}
    - {name: new-stand, rests_on: front-stand, xyz: [-0.38, -0.86, 0], rpy_deg: [0, 0, 55]}
    - {name: old-stand, rests_on: back-stand, xyz: [-0.62, -0.5, 0], rpy_deg: [0, 0, 15]}

arms:
  - {name: left, model: ur5, tool: clamp-rod, start_deg: [90, -90, 60, -150, -90, 0]}
  - {name: right, model: ur5, tool: gripper, start_deg: [0, -25, -125, -30, 90, 0]}

items:
  - {name: clamp-rod, kind: clamp-rod}
  - {name: socket-rod, kind: socket-rod, seat: socket-rod-seat}
  - {name: line-cover, kind: line-cover, seat: cover-seat}
  - {name: new-arrester, kind: arrester, seat: new-stand}

job:
  - name: Take the line cover
    arm: left
    take: line-cover
    why: Everything that goes near the line goes on the rod, and the covers go first.
  - name: Cover phase A
    arm: left
    put: cover-a
    why: The arrester is shorter than the distance that the gripper must keep. With the conductor covered, the gripper can work beneath it.
  - name: Take the live lead off the line
    arm: left
    take: lead-a.line
    why: A lead is live while either end is. Take the line end off first, and the lead and the arrester are dead.
  - name: Park its line end
    arm: left
    put: outer-park-a
    why: A loose lead can swing into another phase, or into earth. The insulated stud keeps it still.
  - name: Change to the socket rod
    arm: left
    change_tool: socket-rod
    why: The nut is the rod's next job. Change now, while the gripper has the site to itself.
  - name: Take the lead off the arrester
    arm: right
    take: lead-a.arrester
    why: The lead is dead now, so the gripper may take it. With its line end on, this would make the whole robot live.
  - name: Park its arrester end
    arm: right
    put: inner-park-a
    why: With both ends parked, the lead is out of the way of the arrester.
  - name: Take off the earth lead
    arm: right
    take: earth-lead-a.arrester
    why: The earth lead comes off last, so that the arrester is earthed for as long as anything else is on it.
  - name: Park the earth lead
    arm: right
    put: earth-park-a
    why: It must not hang where the old unit comes out.
  - name: Hold the old arrester
    arm: right
    hold: arrester-a
    why: Once the nut is off, nothing else holds it.
  - name: Undo its nut
    arm: left
    unbolt: mount-a
    why: One arm holds while the other turns. Keep the socket square on the nut.
  - name: Lift it off
    arm: right
    take: arrester-a
    why: Lift straight up, until the stud is clear of the bracket.
  - name: Stow it
    arm: right
    put: old-stand
    why: Whatever is not on its stand can fall on the crew below.
  - name: Take the new arrester
    arm: right
    take: new-arrester
    why: Grip it round the middle, and keep its earth lug towards you.
  - name: Set it on the mount
    arm: right
    put: mount-a
    why: Lower it straight on, and keep hold of it until the nut is tight.
  - name: Tighten its nut
    arm: left
    bolt: mount-a
    why: A loose arrester would lean towards the line.
  - name: Let go of it
    arm: right
    release: new-arrester
    why: Only a tight nut may be trusted with it.
  - name: Change to the clamp rod
    arm: left
    change_tool: clamp-rod
    why: The live lead can only be connected with the rod.
  - name: Take the earth lead
    arm: right
    take: earth-lead-a.arrester
    why: The earth lead goes on first, the reverse of taking down.
  - name: Fit the earth lead
    arm: right
    put: lug-a
    why: An arrester with no earth would stand at line voltage all over.
  - name: Take the lead's arrester end
    arm: right
    take: lead-a.arrester
    why: The dead end of a lead is connected first.
  - name: Fit it to the arrester
    arm: right
    put: top-a
    why: Nothing is live yet, so the gripper may still do this.
  - name: Withdraw the gripper
    arm: right
    move: {joints_deg: [0, -25, -125, -30, 90, 0]}
    why: The arrester is about to be live, and the gripper has to be 0.4 m away by then.
  - name: Take the lead's line end
    arm: left
    take: lead-a.line
    why: The line end goes on last, and only with the rod.
  - name: Connect it to the line
    arm: left
    put: line-a
    why: As it touches, the lead and the arrester become live. Make the contact in one firm move.
  - name: Uncover phase A
    arm: left
    take: line-cover
    why: Covers come off last, in the reverse of the order in which they went on.
  - name: Stow the cover
    arm: left
    put: cover-seat
    why: Nothing may be left on the line, or loose on the platform.
  - name: Withdraw the rod
    arm: left
    move: {joints_deg: [90, -90, 60, -150, -90, 0]}
    why: The platform may move only when both arms are well clear of the line.
