# Every key and gamepad control. The help overlay (F1) is generated from this table.
# Names are Panda3D's. A stick jogs only while the gamepad's `enable` button is held.

groups:
  Safety:
    - {do: stop, keys: [space, escape], buttons: [face_b], help: Stop both arms}
    - {do: retreat, keys: [backspace], help: Retreat from a hazard}
    - {do: guard, keys: [u], help: Guard on or off (simulated)}
    - {do: zone, keys: [z], help: Show the zone to keep clear}
  Moving:
    - {do: next-arm, keys: [tab], buttons: [rshoulder], help: Choose the other arm}
    - {do: jog-mode, keys: [j], buttons: [face_y], help: 'Jog joints, or the tool'}
    - {do: fine, keys: [shift], buttons: [lstick], help: Hold to move finely}
    - {do: enable, buttons: [lshoulder], help: Hold to jog by gamepad}
    - {do: trigger, keys: [o], buttons: [rstick], help: 'Grip, or work at the mark'}
    - {do: lock, keys: [c], help: Lock dragging to an axis}
    - {do: pick, keys: [m], help: Pick a target with the mouse}
    - {do: ghost, keys: [b], help: Move a ghost instead}
    - {do: confirm, keys: [enter], buttons: [face_a], help: Confirm}
    - {do: cancel, keys: [x], help: Cancel}
  Waypoints and job:
    - {do: teach, keys: [k], buttons: [face_x], help: Teach a waypoint}
    - {do: previous-waypoint, keys: [arrow_up], help: Choose the one before}
    - {do: next-waypoint, keys: [arrow_down], help: Choose the next}
    - {do: delete-waypoint, keys: [delete], help: Delete the chosen one}
    - {do: play, keys: [p], help: Play the waypoints}
    - {do: save, keys: [f2], help: Save the waypoints}
    - {do: run-job, keys: [f5], help: Run or resume the job}
    - {do: bookmark, keys: [n], help: Bookmark this moment}
  Looking:
    - {do: orbit-view, keys: ["1"], help: Orbit view}
    - {do: operator-view, keys: ["2"], help: Operator view}
    - {do: top-view, keys: ["3"], help: Top view}
    - {do: wrist-view, keys: ["4"], help: Wrist camera}
    - {do: ground-view, keys: ["5"], help: Ground view}
    - {do: next-view, keys: [v], buttons: [back], help: Next view}
    - {do: plots, keys: [l], help: Live plots}
    - {do: mute, keys: ["0"], help: Sound on or off}
    - {do: language, keys: [f12], help: English or Chinese}
    - {do: menu, keys: [f10], help: The start screen}
    - {do: help, keys: [f1], buttons: [start], help: This help}

# One row for each joint, or each axis of the tool. Pairs are [forwards, backwards].
jog:
  - {keys: [q, a], stick: left_y, help: "Base, or tool along X"}
  - {keys: [w, s], stick: left_x, inverted: true, help: "Shoulder, or tool along Y"}
  - {keys: [e, d], stick: right_y, help: "Elbow, or tool along Z"}
  - {keys: [r, f], stick: right_x, help: "Wrist 1, or tool about X"}
  - {keys: [t, g], buttons: [dpad_up, dpad_down], help: "Wrist 2, or tool about Y"}
  - {keys: [y, h], buttons: [dpad_left, dpad_right], help: "Wrist 3, or tool about Z"}
