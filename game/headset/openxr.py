"""The OpenXR runtime, through pyopenxr."""

import ctypes
import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import xr
from OpenGL import GL
from OpenGL.error import Error as OpenGLError

from game.headset.openxr_input import Input, pose_of
from game.headset.runtime import Eye, HeadsetError, Tracking
from game.view.wording import say

_STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
_VALID = xr.ViewStateFlags.POSITION_VALID_BIT | xr.ViewStateFlags.ORIENTATION_VALID_BIT
_TRACKED = xr.ViewStateFlags.POSITION_TRACKED_BIT | xr.ViewStateFlags.ORIENTATION_TRACKED_BIT


def start() -> "OpenXR":
    os.environ.setdefault("XR_LOADER_DEBUG", "none")  # or the loader repeats our message, at length
    try:
        offered = {each.extension_name.decode() for each in xr.enumerate_instance_extension_properties()}
        if xr.KHR_OPENGL_ENABLE_EXTENSION_NAME not in offered:
            raise HeadsetError(say("The OpenXR runtime does not take OpenGL; choose another, such as SteamVR."))
        wanted = offered & {xr.KHR_OPENGL_ENABLE_EXTENSION_NAME, xr.EXT_USER_PRESENCE_EXTENSION_NAME}
        about = xr.ApplicationInfo("Liveline", api_version=xr.Version(1, 0, 0))
        instance = xr.create_instance(xr.InstanceCreateInfo(application_info=about, enabled_extension_names=[*wanted]))
    except xr.XrException:
        raise HeadsetError(say("No OpenXR runtime is installed and running.")) from None
    try:
        return OpenXR(instance)
    except xr.XrException as error:
        xr.destroy_instance(instance)
        if isinstance(error, xr.FormFactorUnavailableError):
            raise HeadsetError(say("The OpenXR runtime finds no headset.")) from None
        raise HeadsetError(say("The OpenXR runtime does not start: {cause}", cause=error)) from None


class OpenXR:
    def __init__(self, instance: Any) -> None:
        self._instance, system = instance, xr.get_system(instance)
        view = xr.enumerate_view_configuration_views(instance, system, _STEREO)[0]
        self.eye_size = view.recommended_image_rect_width, view.recommended_image_rect_height
        xr.get_opengl_graphics_requirements_khr(instance, system)  # A runtime insists on being asked.
        binding = _current_context()
        following = ctypes.cast(ctypes.pointer(binding), ctypes.c_void_p)
        self._session = xr.create_session(instance, xr.SessionCreateInfo(system_id=system, next=following))
        self._room = xr.create_reference_space(self._session, xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.LOCAL))
        self._swapchains = [self._new_swapchain() for _ in range(2)]
        self._images = [
            [each.image for each in xr.enumerate_swapchain_images(swapchain, xr.SwapchainImageOpenGLKHR)]
            for swapchain in self._swapchains
        ]
        self._input = Input(instance, self._session)
        self._running = self._focused = False
        self._worn = True
        self._recentres_at: int | None = None
        self._frame: tuple[int, Any] | None = None
        """The time and the views of a frame that has begun."""

    def wait(self) -> Tracking:
        with _ending_on_error():
            self._take_events()
            if not self._running:
                return Tracking()
            frame = xr.wait_frame(self._session)
            with suppress(xr.FrameDiscarded):
                xr.begin_frame(self._session)
            time = frame.predicted_display_time
            state, views = xr.locate_views(self._session, xr.ViewLocateInfo(_STEREO, time, self._room))
            self._frame, flags = (time, views), state.view_state_flags
            recentred = self._recentres_at is not None
            if self._recentres_at is not None and time >= self._recentres_at:
                self._recentres_at = None
            return Tracking(
                [_eye(view) for view in views] if frame.should_render and flags & _VALID == _VALID else (),
                self._input.read(self._room, time),
                attended=self._focused and self._worn,
                head_tracked=flags & _TRACKED == _TRACKED,
                recentred=recentred,
            )

    def submit(self, textures: Sequence[int]) -> None:
        if self._frame is None:
            return
        (time, views), self._frame = self._frame, None
        with _ending_on_error():
            shown = [self._shown(side, texture, views[side]) for side, texture in enumerate(textures)]
            layer = xr.CompositionLayerProjection(space=self._room, views=shown)
            layers = [ctypes.byref(layer)] if shown else []
            xr.end_frame(self._session, xr.FrameEndInfo(time, xr.EnvironmentBlendMode.OPAQUE, layers=layers))
        GL.glGetError()  # SteamVR is reported to leave one, which Panda3D would count against us.

    def vibrate(self, side: int, amplitude: float, seconds: float) -> None:
        with _ending_on_error(), suppress(xr.SessionNotFocused):
            self._input.vibrate(side, amplitude, seconds)

    def close(self) -> None:
        with suppress(xr.XrException):
            xr.destroy_session(self._session)
        with suppress(xr.XrException):
            xr.destroy_instance(self._instance)

    def _new_swapchain(self) -> Any:
        usage = xr.SwapchainUsageFlags.TRANSFER_DST_BIT | xr.SwapchainUsageFlags.COLOR_ATTACHMENT_BIT
        width, height = self.eye_size
        counts = {"sample_count": 1, "face_count": 1, "array_size": 1, "mip_count": 1}
        wanted = xr.SwapchainCreateInfo(
            usage_flags=usage, format=GL.GL_SRGB8_ALPHA8, width=width, height=height, **counts
        )
        return xr.create_swapchain(self._session, wanted)

    def _shown(self, side: int, texture: int, view: Any) -> Any:
        """Copy an eye's bytes as they are into an image that the runtime takes for sRGB."""
        swapchain, whole = self._swapchains[side], (GL.GL_TEXTURE_2D, 0, 0, 0, 0)
        image = self._images[side][xr.acquire_swapchain_image(swapchain)]
        xr.wait_swapchain_image(swapchain, xr.SwapchainImageWaitInfo(xr.INFINITE_DURATION))
        GL.glCopyImageSubData(texture, *whole, image, *whole, *self.eye_size, 1)
        xr.release_swapchain_image(swapchain)
        area = xr.SwapchainSubImage(swapchain, xr.Rect2Di(extent=xr.Extent2Di(*self.eye_size)))
        return xr.CompositionLayerProjectionView(view.pose, view.fov, area)

    def _take_events(self) -> None:
        with suppress(xr.EventUnavailable):
            while True:
                event = xr.poll_event(self._instance)
                match event.type:
                    case xr.StructureType.EVENT_DATA_SESSION_STATE_CHANGED:
                        self._enter(xr.SessionState(_as(xr.EventDataSessionStateChanged, event).state))
                    case xr.StructureType.EVENT_DATA_INSTANCE_LOSS_PENDING:
                        self._enter(xr.SessionState.LOSS_PENDING)
                    case xr.StructureType.EVENT_DATA_USER_PRESENCE_CHANGED_EXT:
                        self._worn = bool(_as(xr.EventDataUserPresenceChangedEXT, event).is_user_present)
                    case xr.StructureType.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                        self._recentres_at = _as(xr.EventDataReferenceSpaceChangePending, event).change_time

    def _enter(self, state: Any) -> None:
        self._focused = state == xr.SessionState.FOCUSED
        match state:
            case xr.SessionState.READY:
                xr.begin_session(self._session, xr.SessionBeginInfo(_STEREO))
                self._running = True
            case xr.SessionState.STOPPING:
                self._running = False
                xr.end_session(self._session)
            case xr.SessionState.EXITING | xr.SessionState.LOSS_PENDING:
                raise HeadsetError(say("The OpenXR runtime has ended."))


@contextmanager
def _ending_on_error() -> Iterator[None]:
    try:
        yield
    except (xr.XrException, OpenGLError) as error:
        raise HeadsetError(say("The OpenXR runtime has failed ({cause}).", cause=type(error).__name__)) from None


def _as(kind: Any, event: Any) -> Any:
    return kind.from_buffer_copy(event)


def _eye(view: Any) -> Eye:
    fov = view.fov
    left, right, down, up = map(math.tan, (fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up))
    return Eye(pose_of(view.pose), (left, right, down, up))


def _current_context() -> Any:
    if sys.platform == "win32":
        from OpenGL import WGL

        return xr.GraphicsBindingOpenGLWin32KHR(WGL.wglGetCurrentDC(), WGL.wglGetCurrentContext())
    from OpenGL import GLX

    return xr.GraphicsBindingOpenGLXlibKHR(
        x_display=GLX.glXGetCurrentDisplay(),
        glx_drawable=GLX.glXGetCurrentDrawable(),
        glx_context=GLX.glXGetCurrentContext(),
    )
