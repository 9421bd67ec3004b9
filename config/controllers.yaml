# Where each of the headset's controls is on each make of controller. A pair is [left hand, right hand].
# OpenXR names are under /user/hand/*/input/. OpenVR names are a source there, its mode, and one of its inputs.
#
#   clutch   hold to move the arm
#   force    the same, on a grip that senses force; one that senses only the fingers would be held by accident
#   trigger  with the clutch, the tool's work; without, a click
#   stick    with the clutch, locks; without, turning, teleport and recentring
#   thumb    with the clutch, fine motion; without, the menus
#   stop     stop both arms
#   pad      a finger rests on a trackpad, which counts as a stick only while it is pressed

controllers:
  - name: Valve Index
    openxr:
      profile: /interaction_profiles/valve/index_controller
      inputs: {force: squeeze/force, trigger: trigger/value, stick: thumbstick, thumb: a/click, stop: b/click}
    openvr:
      profile: knuckles
      inputs:
        force: grip/force_sensor/force
        trigger: trigger/trigger/pull
        stick: thumbstick/joystick/position
        thumb: a/button/click
        stop: b/button/click

  - name: HTC Vive
    openxr:
      profile: /interaction_profiles/htc/vive_controller
      inputs:
        clutch: squeeze/click
        trigger: trigger/value
        stick: trackpad
        thumb: trackpad/click
        pad: trackpad/touch
        stop: menu/click
    openvr:
      profile: vive_controller
      inputs:
        clutch: grip/button/click
        trigger: trigger/trigger/pull
        stick: trackpad/trackpad/position
        thumb: trackpad/trackpad/click
        pad: trackpad/trackpad/touch
        stop: application_menu/button/click

  - name: Meta Touch
    openxr:
      profile: /interaction_profiles/oculus/touch_controller
      inputs:
        clutch: squeeze/value
        trigger: trigger/value
        stick: thumbstick
        thumb: [x/click, a/click]
        stop: [y/click, b/click]
    openvr:
      profile: oculus_touch
      inputs:
        clutch: grip/trigger/pull
        trigger: trigger/trigger/pull
        stick: joystick/joystick/position
        thumb: [x/button/click, a/button/click]
        stop: [y/button/click, b/button/click]
