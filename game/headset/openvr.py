"""The OpenVR runtime, which is SteamVR, through pyopenvr."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import openvr
from OpenGL import GL
from openvr import error_code

from game.arrays import Floats
from game.headset.controllers import BUTTONS, LEVERS
from game.headset.openvr_manifest import ACTIONS, KINDS, WORN, action_name, write_manifest
from game.headset.runtime import SIDES, Controller, Eye, HeadsetError, Tracking, from_y_up
from game.view.wording import say

_ANY_DEVICE, _HEAD = openvr.k_ulInvalidInputValueHandle, openvr.k_unTrackedDeviceIndex_Hmd
_ROOM = openvr.TrackingUniverseStanding
_RECENTRINGS = (
    openvr.VREvent_SeatedZeroPoseReset,
    openvr.VREvent_StandingZeroPoseReset,
    openvr.VREvent_ChaperoneUniverseHasChanged,
)
_HERTZ = 160.0


def start() -> "OpenVR":
    try:
        return OpenVR(openvr.init(openvr.VRApplication_Scene))
    except (error_code.InitError_Init_PathRegistryNotFound, error_code.InitError_Init_InstallationNotFound):
        raise HeadsetError(say("SteamVR is not installed.")) from None
    except error_code.InitError_Init_HmdNotFound:
        raise HeadsetError(say("SteamVR finds no headset.")) from None
    except openvr.OpenVRError as error:
        openvr.shutdown()
        raise HeadsetError(say("SteamVR does not start: {cause}", cause=type(error).__name__)) from None


class OpenVR:
    def __init__(self, system: Any) -> None:
        self._system, self._compositor, self._input = system, openvr.VRCompositor(), openvr.VRInput()
        self.eye_size: tuple[int, int] = system.getRecommendedRenderTargetSize()
        self._compositor.setTrackingSpace(_ROOM)
        self._folder = TemporaryDirectory(prefix="liveline-")
        self._input.setActionManifestPath(str(write_manifest(Path(self._folder.name))))
        # These must be ctypes arrays: the binding silently puts an empty one in place of a list.
        self._sets = (openvr.VRActiveActionSet_t * 1)()
        self._poses = (openvr.TrackedDevicePose_t * (_HEAD + 1))()
        self._sets[0].ulActionSet = self._input.getActionSetHandle(ACTIONS)
        self._actions = [
            {control: self._input.getActionHandle(action_name(control, side)) for control in KINDS} for side in SIDES
        ]
        self._worn = self._input.getActionHandle(WORN)

    def wait(self) -> Tracking:
        with _ending_on_error():
            recentred = self._take_events()
            try:
                self._compositor.waitGetPoses(self._poses, None)
            except error_code.CompositorError_DoNotHaveFocus:
                return Tracking(recentred=recentred)
            self._input.updateActionState(self._sets)
            head = self._poses[_HEAD]
            return Tracking(
                [self._eye(side, head) for side in (openvr.Eye_Left, openvr.Eye_Right)] if head.bPoseIsValid else (),
                [self._controller(actions) for actions in self._actions],
                attended=bool(self._system.isInputAvailable()) and self._is_worn(),
                head_tracked=_is_tracked(head),
                recentred=recentred,
            )

    def submit(self, textures: Sequence[int]) -> None:
        with _ending_on_error(), suppress(error_code.CompositorError_DoNotHaveFocus):
            for side, texture in enumerate(textures):
                self._compositor.submit(
                    side, openvr.Texture_t(texture, openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma)
                )
        GL.glGetError()  # SteamVR is reported to leave one, which Panda3D would count against us.
        GL.glFlush()

    def vibrate(self, side: int, amplitude: float, seconds: float) -> None:
        with suppress(error_code.InputError):
            action = self._actions[side]["vibration"]
            self._input.triggerHapticVibrationAction(action, 0.0, seconds, _HERTZ, amplitude, _ANY_DEVICE)

    def close(self) -> None:
        openvr.shutdown()
        self._folder.cleanup()

    def _take_events(self) -> bool:
        """Return whether the room's origin has moved."""
        event, recentred = openvr.VREvent_t(), False
        while self._system.pollNextEvent(event):
            recentred |= event.eventType in _RECENTRINGS
            if event.eventType == openvr.VREvent_Quit:
                # To acknowledge it would be to agree to being killed, and the desktop has to go on.
                raise HeadsetError(say("SteamVR has ended."))
        return recentred

    def _is_worn(self) -> bool:
        """Go by the proximity sensor. SteamVR's own verdict takes a headset that is carried for one that is worn."""
        sensor = self._input.getDigitalActionData(self._worn, _ANY_DEVICE)
        if sensor.bActive:
            return bool(sensor.bState)
        return bool(self._system.getTrackedDeviceActivityLevel(_HEAD) == openvr.k_EDeviceActivityLevel_UserInteraction)

    def _eye(self, side: int, head: Any) -> Eye:
        room_T_eye = _pose(head.mDeviceToAbsoluteTracking) @ _pose(self._system.getEyeToHeadTransform(side))
        # What OpenVR names `top` is the lower edge, so its order is already ours.
        return Eye(room_T_eye, self._system.getProjectionRaw(side))

    def _controller(self, actions: dict[str, int]) -> Controller:
        def axes(control: str) -> tuple[float, float]:
            state = self._input.getAnalogActionData(actions[control], _ANY_DEVICE)
            return (state.x, state.y) if state.bActive else (0.0, 0.0)

        def is_down(control: str) -> bool:
            state = self._input.getDigitalActionData(actions[control], _ANY_DEVICE)
            return bool(state.bActive and state.bState)

        room_T_hand = None
        with suppress(error_code.InputError_NoData):
            hand = self._input.getPoseActionDataForNextFrame(actions["hand"], _ROOM, _ANY_DEVICE)
            if hand.bActive and _is_tracked(hand.pose):
                room_T_hand = _pose(hand.pose.mDeviceToAbsoluteTracking)
        states: dict[str, Any] = {name: axes(name)[0] for name in LEVERS} | {name: is_down(name) for name in BUTTONS}
        states["clutch"] += is_down("clutch_button")
        return Controller(room_T_hand, stick=axes("stick"), **states)


@contextmanager
def _ending_on_error() -> Iterator[None]:
    try:
        yield
    except openvr.OpenVRError as error:
        raise HeadsetError(say("SteamVR has failed ({cause}).", cause=type(error).__name__)) from None


def _is_tracked(pose: Any) -> bool:
    return bool(pose.bPoseIsValid and pose.eTrackingResult == openvr.TrackingResult_Running_OK)


def _pose(matrix: Any) -> Floats:
    pose = np.eye(4)
    pose[:3] = np.frombuffer(matrix, np.float32).reshape(3, 4)
    return from_y_up(pose)
