"""Liveline's probe, with a stand-in for SteamVR behind pyopenvr's own function tables.

Every call passes through the binding's marshalling, and reaches an action only by the binding files that Liveline
wrote. It proves nothing about SteamVR itself.
"""

import base64
import ctypes
import json
import os
import zlib
from pathlib import Path

import numpy as np
import openvr
from OpenGL import GL

from tests.headset.body import FIELDS, HALF_IPD
from tests.view import probe

SIZE = json.loads(os.environ.get("EYE_SIZE", "[400, 440]"))


class SteamVR:
    def __init__(self):
        self.make, self.poses, self.inputs = "knuckles", {}, {}
        self.events, self.vibrations, self.textures, self.handles = [], [], {}, [None]
        self.focused, self.running, self.result = True, True, openvr.TrackingResult_Running_OK
        self._tables = {}

    def table(self, name):
        kind = getattr(openvr, name.removeprefix("FnTable:").partition("_")[0] + "_FnTable")
        methods = {field: signature(getattr(self, field)) for field, signature in kind._fields_ if hasattr(self, field)}
        self._tables[name] = kind(**methods)
        return ctypes.addressof(self._tables[name])

    def pixels(self, eye):
        before = GL.glGetIntegerv(GL.GL_TEXTURE_BINDING_2D)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.textures[eye])
        content = GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        GL.glBindTexture(GL.GL_TEXTURE_2D, int(before))
        return base64.b64encode(zlib.compress(bytes(content), 1)).decode(), SIZE

    def getRecommendedRenderTargetSize(self, width, height):
        width[0], height[0] = SIZE

    def getProjectionRaw(self, eye, left, right, top, bottom):
        left[0], right[0], top[0], bottom[0] = FIELDS[eye]

    def pollNextEvent(self, event, size):
        if not self.events:
            return False
        event[0].eventType = getattr(openvr, f"VREvent_{self.events.pop(0)}")
        return True

    def isInputAvailable(self):
        return self.focused

    def getTrackedDeviceActivityLevel(self, device):
        return openvr.k_EDeviceActivityLevel_UserInteraction

    def setTrackingSpace(self, origin):
        self.origin = origin

    def waitGetPoses(self, poses, count, *_):
        self._locate(poses[0], "/user/head", openvr.TrackingResult_Running_OK)
        return 0

    def submit(self, eye, texture, bounds, flags):
        if (texture[0].eType, texture[0].eColorSpace) != (openvr.TextureType_OpenGL, openvr.ColorSpace_Gamma):
            return openvr.VRCompositorError_InvalidTexture
        self.textures[eye] = texture[0].handle
        return 0

    def setActionManifestPath(self, path):
        path = Path(path.decode())
        manifest = json.loads(path.read_text())
        self.kinds = {action["name"]: action["type"] for action in manifest["actions"]}
        self.bindings = {
            each["controller_type"]: json.loads((path.parent / each["binding_url"]).read_text())["bindings"]
            for each in manifest["default_bindings"]
        }
        return 0

    def getActionHandle(self, name, handle):
        self.handles.append(name.decode())
        handle[0] = len(self.handles) - 1
        return 0

    getActionSetHandle = getActionHandle

    def updateActionState(self, sets, size, count):
        self.values, self.places = {}, {}
        for device in (self.make, "generic_hmd"):
            bindings = self.bindings[device][self.handles[sets[0].ulActionSet]]
            self.places |= {
                each["output"]: each["path"] for key in ("poses", "haptics") for each in bindings.get(key, ())
            }
            for source in bindings["sources"]:
                for part, target in source["inputs"].items():
                    self.values[target["output"]] = self.inputs.get(f"{source['path']}/{part}", 0)
        return 0

    def getDigitalActionData(self, handle, data, size, device):
        name = self.handles[handle]
        data[0].bActive, data[0].bState = name in self.values, bool(self.values.get(name))
        return self._status(name, "boolean")

    def getAnalogActionData(self, handle, data, size, device):
        name = self.handles[handle]
        data[0].bActive, (data[0].x, data[0].y) = name in self.values, np.broadcast_to(self.values.get(name, 0), 2)
        return self._status(name, "vector")

    def getPoseActionDataForNextFrame(self, handle, origin, data, size, device):
        name = self.handles[handle]
        data[0].bActive = origin == self.origin
        self._locate(data[0].pose, self.places[name], self.result)
        return self._status(name, "pose")

    def triggerHapticVibrationAction(self, handle, delay, seconds, hertz, amplitude, device):
        self.vibrations.append((self.places[self.handles[handle]], amplitude))
        return self._status(self.handles[handle], "vibration")

    def _status(self, name, kind):
        return 0 if self.kinds[name].startswith(kind) else openvr.VRInputError_WrongType

    def _locate(self, pose, path, result):
        pose.bPoseIsValid, pose.eTrackingResult = path in self.poses, result
        if path in self.poses:
            pose.mDeviceToAbsoluteTracking = _matrix(self.poses[path])


def _matrix(rows):
    return openvr.HmdMatrix34_t.from_buffer_copy(np.array(rows, dtype=np.float32))


def _eye_to_head(system, eye):
    """A ctypes callback cannot return a structure, so this one call goes round the table."""
    return _matrix(np.column_stack([np.eye(3), ((2 * eye - 1) * HALF_IPD, 0, 0)]))


if __name__ == "__main__":
    steamvr = probe.names["steamvr"] = SteamVR()
    openvr.initInternal2, openvr.isInterfaceVersionValid = lambda *_: 1, lambda _: True
    openvr.shutdownInternal = lambda: setattr(steamvr, "running", False)
    openvr.getGenericInterface, openvr.IVRSystem.getEyeToHeadTransform = steamvr.table, _eye_to_head
    probe.main()
