# The keys and gamepad controls of the replay, in the format of bindings.yaml.

groups:
  Playing:
    - {do: play-or-pause, keys: [space], buttons: [face_a], help: Play or pause}
    - {do: reverse, keys: [r], buttons: [face_x], help: Play backwards}
    - {do: slower, keys: ["-"], buttons: [lshoulder], help: Slower}
    - {do: faster, keys: ["=", "+"], buttons: [rshoulder], help: Faster}
    - {do: loop, keys: [o], help: Loop on or off}
    - {do: loop-from, keys: ["["], help: Start the loop here}
    - {do: loop-to, keys: ["]"], help: End the loop here}
    - {do: take-over, keys: [t], help: Take over with simulated arms}
    - {do: stop, keys: [escape], buttons: [face_b], help: Pause}
  Seeking:
    - {do: step-back, keys: [","], help: One tick back}
    - {do: step-on, keys: ["."], help: One tick on}
    - {do: skip-back, keys: [arrow_left], buttons: [dpad_left], help: Five seconds back}
    - {do: skip-on, keys: [arrow_right], buttons: [dpad_right], help: Five seconds on}
    - {do: previous-event, keys: [arrow_up], buttons: [dpad_up], help: The event before}
    - {do: next-event, keys: [arrow_down], buttons: [dpad_down], help: The next event}
    - {do: to-start, keys: [home], help: To the start}
    - {do: to-end, keys: [end], help: To the end}
    - {do: fine, keys: [shift], help: Hold to drag the cursor finely}
  Looking:
    - {do: orbit-view, keys: ["1"], help: Orbit view}
    - {do: operator-view, keys: ["2"], help: Operator view}
    - {do: top-view, keys: ["3"], help: Top view}
    - {do: wrist-view, keys: ["4"], help: Wrist camera}
    - {do: ground-view, keys: ["5"], help: Ground view}
    - {do: head-view, keys: ["6"], help: What the operator saw}
    - {do: next-view, keys: [v], buttons: [back], help: Next view}
    - {do: next-arm, keys: [tab], help: Plot the other arm}
    - {do: plots, keys: [l], help: Plots}
    - {do: zone, keys: [z], help: Show the zone to keep clear}
    - {do: mute, keys: ["0"], help: Sound on or off}
    - {do: language, keys: [f12], help: English or Chinese}
    - {do: menu, keys: [f10], help: The start screen}
    - {do: help, keys: [f1], buttons: [start], help: This help}
