"""Rendering the site into textures: one for each eye, and one for the wrist camera."""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import Camera, FrameBufferProperties, PerspectiveLens, SamplerState, Texture, TransformState

from game.arrays import Floats
from game.headset.runtime import HeadsetError
from game.view.cameras import FAR, NEAR
from game.view.convert import Node, matrix
from game.view.engine import is_software
from game.view.scene import Scene
from game.view.shading import SHADOW_SORT
from game.view.wording import say

SORT = SHADOW_SORT // 2
"""After the shadows, and before the window."""


class Viewer:
    """A camera with a buffer of its own. An `overlay` is drawn over the site, unlit and in its own order."""

    def __init__(
        self, base: ShowBase, scene: Scene, size: tuple[int, int], overlay: "Node | None" = None, sort: int = SORT
    ) -> None:
        assert base.win is not None
        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.set_depth_bits(24)
        wanted.set_stencil_bits(8)
        wanted.set_multisamples(0 if is_software(base.win) else 4)
        self.texture = Texture("view")
        self.texture.set_minfilter(SamplerState.FT_linear)
        self._buffer = base.win.make_texture_buffer("view", *size, self.texture, False, wanted)
        if self._buffer is None:
            raise HeadsetError(
                say("The graphics driver cannot draw {width} × {height} pixels.", width=size[0], height=size[1])
            )
        self._buffer.set_sort(sort)
        self._engine, self._lens = base.graphics_engine, PerspectiveLens()
        self._lens.set_near_far(NEAR, FAR)
        self._tangents: object = None
        self._cameras = [self._camera_on(base.render, 0)]
        self._undo_shading = scene.shading.show_through(self._buffer, self._cameras[0])
        if overlay is not None:
            self._cameras.append(self._camera_on(overlay, 10))

    def place(self, world_T_camera: Floats, tangents: tuple[float, float, float, float]) -> None:
        self._buffer.set_active(True)
        placed = TransformState.make_mat(matrix(world_T_camera))
        for camera in self._cameras:
            camera.set_transform(placed)
        if self._tangents != tangents:
            left, right, down, up = self._tangents = tangents
            self._lens.set_film_size(right - left, up - down)
            self._lens.set_focal_length(1)
            self._lens.set_film_offset((right + left) / 2, (up + down) / 2)

    def rest(self) -> None:
        self._buffer.set_active(False)

    def native_id(self) -> int:
        gsg = self._buffer.get_gsg()
        return self.texture.prepare_now(0, gsg.get_prepared_objects(), gsg).get_native_id()

    def close(self) -> None:
        self._undo_shading()
        self._engine.remove_window(self._buffer)
        for camera in self._cameras:
            camera.remove_node()

    def _camera_on(self, root: Node, sort: int) -> Node:
        camera, region = root.attach_new_node(Camera("view", self._lens)), self._buffer.make_display_region()
        region.set_camera(camera)
        region.set_sort(sort)
        return camera
