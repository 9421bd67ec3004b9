"""Controllers through OpenXR's actions."""

from typing import Any

import numpy as np
import xr

from game.arrays import Floats
from game.headset.controllers import BUTTONS, LEVERS, load_makes
from game.headset.runtime import SIDES, Controller, from_y_up

_TRACKED = (
    xr.SpaceLocationFlags.POSITION_VALID_BIT
    | xr.SpaceLocationFlags.ORIENTATION_VALID_BIT
    | xr.SpaceLocationFlags.POSITION_TRACKED_BIT
    | xr.SpaceLocationFlags.ORIENTATION_TRACKED_BIT
)
_KINDS = {
    **dict.fromkeys(LEVERS, xr.ActionType.FLOAT_INPUT),
    **dict.fromkeys(BUTTONS, xr.ActionType.BOOLEAN_INPUT),
    "stick": xr.ActionType.VECTOR2F_INPUT,
    "hand": xr.ActionType.POSE_INPUT,
    "vibration": xr.ActionType.VIBRATION_OUTPUT,
}


class Input:
    def __init__(self, instance: Any, session: Any) -> None:
        self._session = session
        self._sides = [xr.string_to_path(instance, f"/user/hand/{side}") for side in SIDES]
        actions = xr.create_action_set(instance, xr.ActionSetCreateInfo("liveline", "Liveline"))
        self._actions = {
            name: xr.create_action(
                actions,
                xr.ActionCreateInfo(name, kind, subaction_paths=self._sides, localized_action_name=name.title()),
            )
            for name, kind in _KINDS.items()
        }
        for make in load_makes():
            places = [(str(control), side, f"input/{place}") for control, side, place in make.openxr.places()]
            places += [("hand", side, "input/aim/pose") for side in SIDES]
            places += [("vibration", side, "output/haptic") for side in SIDES]
            bindings = [
                xr.ActionSuggestedBinding(
                    self._actions[name], xr.string_to_path(instance, f"/user/hand/{side}/{place}")
                )
                for name, side, place in places
            ]
            profile = xr.string_to_path(instance, make.openxr.profile)
            xr.suggest_interaction_profile_bindings(
                instance, xr.InteractionProfileSuggestedBinding(profile, suggested_bindings=bindings)
            )
        xr.attach_session_action_sets(session, xr.SessionActionSetsAttachInfo(action_sets=[actions]))
        hand = self._actions["hand"]
        self._spaces = [xr.create_action_space(session, xr.ActionSpaceCreateInfo(hand, side)) for side in self._sides]
        self._sync = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(actions, xr.NULL_PATH)])
        self._asks = [
            {name: xr.ActionStateGetInfo(action, side) for name, action in self._actions.items()}
            for side in self._sides
        ]

    def read(self, room: Any, time: int) -> list[Controller]:
        try:
            xr.sync_actions(self._session, self._sync)
        except xr.SessionNotFocused:
            return [Controller(), Controller()]
        return [
            self._controller(asks, xr.locate_space(space, room, time))
            for asks, space in zip(self._asks, self._spaces, strict=True)
        ]

    def vibrate(self, side: int, amplitude: float, seconds: float) -> None:
        where = xr.HapticActionInfo(self._actions["vibration"], self._sides[side])
        xr.apply_haptic_feedback(self._session, where, xr.HapticVibration(round(seconds * 1e9), amplitude=amplitude))

    def _controller(self, asks: dict[str, Any], location: Any) -> Controller:
        session = self._session
        stick = xr.get_action_state_vector2f(session, asks["stick"]).current_state
        levers = {name: xr.get_action_state_float(session, asks[name]).current_state for name in LEVERS}
        buttons = {name: xr.get_action_state_boolean(session, asks[name]).current_state for name in BUTTONS}
        room_T_hand = pose_of(location.pose) if location.location_flags & _TRACKED == _TRACKED else None
        return Controller(room_T_hand, stick=(stick.x, stick.y), **levers, **buttons)


def pose_of(pose: Any) -> Floats:
    turn, at = pose.orientation, pose.position
    x, y, z, w = turn.x, turn.y, turn.z, turn.w
    scale = 2 / ((x * x + y * y + z * z + w * w) or 1.0)
    rows = [
        (1 - scale * (y * y + z * z), scale * (x * y - z * w), scale * (x * z + y * w), at.x),
        (scale * (x * y + z * w), 1 - scale * (x * x + z * z), scale * (y * z - x * w), at.y),
        (scale * (x * z - y * w), scale * (y * z + x * w), 1 - scale * (x * x + y * y), at.z),
        (0, 0, 0, 1),
    ]
    return from_y_up(np.array(rows))
