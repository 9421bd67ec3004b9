"""The two ways of lighting the site: physically based for a GPU, plain for a software renderer."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task
from numpy.typing import ArrayLike
from panda3d.core import (
    AmbientLight,
    BitMask32,
    DirectionalLight,
    GraphicsOutput,
    LColor,
    Material,
    NodePath,
    SamplerState,
    ShaderAttrib,
    ShaderInput,
    Texture,
    TextureStage,
    TransparencyAttrib,
)

from game.arrays import Floats
from game.kinematics.frames import unit
from game.modelling.materials import GAMMA, rgb
from game.view.convert import Node, point, rgba

TO_SUN = unit((-0.45, -0.5, 0.75))
ZENITH, HORIZON, EARTH = rgb("#5c93d1"), rgb("#d3e2ee"), rgb("#8b947c")
CASTS_SHADOW = BitMask32.bit(1)
SHADOW_SORT = -200
_EYE = "camera_world_position"


class Shading(Protocol):
    def lit(self, srgb: Floats) -> Floats:
        """Return the colour to give a lit surface of this paint."""

    def unlit(self, srgb: Floats) -> Floats:
        """Return the colour to give an unlit surface, for it to look like this on the screen."""

    def glow(self, srgb: Floats, opacity: float) -> Material:
        """Return a material that shines in one colour, and still shows the shape."""

    def show_through(self, output: GraphicsOutput, camera: Node) -> Callable[[], None]:
        """Make ready for a camera that already fills a region of an output. Returns how to undo that."""

    def focus_on(self, focus: Floats) -> None:
        """Take the place of the work."""


def sky_colour(up: ArrayLike) -> Floats:
    """The sky in the directions whose unit vectors have these Z components."""
    height = np.asarray(up, dtype=float)[..., None]
    above = HORIZON + (ZENITH - HORIZON) * np.clip(height, 0, 1) ** 0.55
    return np.asarray(above + (EARTH - above) * np.clip(-6 * height, 0, 1))


def tint(node: Node, shading: Shading, colour: str, opacity: float) -> None:
    node.set_material(shading.glow(rgb(colour), opacity), 1)
    node.set_color((1, 1, 1, 1), 1)
    node.set_transparency(TransparencyAttrib.M_alpha if opacity < 1 else TransparencyAttrib.M_none)


def switch_lighting_off(node: Node) -> None:
    node.set_light_off(2)
    node.set_shader_off(2)
    node.set_material_off(2)
    node.set_texture_off(2)
    node.hide(CASTS_SHADOW)


class PlainShading:
    """Lights computed at the vertices, with no shader and no second pass."""

    def __init__(self, world: Node) -> None:
        ambient = AmbientLight("ambient")
        ambient.set_color(rgba((0.46, 0.47, 0.49)))
        world.set_light(world.attach_new_node(ambient))
        _shine(world, TO_SUN, (0.56, 0.54, 0.49))
        _shine(world, (0.7, 0.45, 0.3), (0.2, 0.22, 0.26))
        _shine(world, (-0.3, 0.6, -0.6), (0.14, 0.14, 0.12))
        gloss = Material()
        gloss.set_specular(rgba((0.28, 0.28, 0.28)))
        gloss.set_shininess(24)
        world.set_material(gloss)

    def lit(self, srgb: Floats) -> Floats:
        return srgb

    def unlit(self, srgb: Floats) -> Floats:
        return srgb

    def glow(self, srgb: Floats, opacity: float) -> Material:
        material = Material()
        material.set_emission(rgba(0.52 * srgb))
        material.set_diffuse(rgba(0.55 * srgb, opacity))
        material.set_ambient(rgba(0.3 * srgb))
        return material

    def show_through(self, output: GraphicsOutput, camera: Node) -> Callable[[], None]:
        output.set_clear_color(rgba(EARTH))
        output.set_clear_stencil_active(True)
        return lambda: None

    def focus_on(self, focus: Floats) -> None:
        pass


class PhysicalShading:
    """simplepbr, with the sky as its environment and the sun's shadows around the work."""

    STOPS = 3
    """Unlit colours are clamped to 1. Exposing a dim scene strongly lets them reach white."""
    SUN = np.array([1.7, 1.6, 1.45])
    SKY = 0.7
    SHADOW_SPAN = 7.0

    def __init__(self, base: ShowBase, world: Node) -> None:
        import simplepbr

        self._base, self._world = base, world
        self._sky = simplepbr.EnvMap(
            self._sky_cube(), prefiltered_size=16, prefiltered_samples=8, blocking_prepare=True
        )
        sun = self._sun = _shine(world, TO_SUN, self.SUN / 2**self.STOPS)
        sun.node().set_shadow_caster(True, 2048, 2048, SHADOW_SORT)
        sun.node().set_camera_mask(CASTS_SHADOW)
        sun.node().get_lens().set_film_size(self.SHADOW_SPAN, self.SHADOW_SPAN)
        sun.node().get_lens().set_near_far(1, 30)
        world.set_material(_physical(rgba(np.ones(3)), np.zeros(3), metallic=1, roughness=1))
        stage = TextureStage("metal and roughness")
        stage.set_mode(TextureStage.M_selector)
        world.set_texture(stage, _finish_table())

    def lit(self, srgb: Floats) -> Floats:
        return np.asarray(srgb**GAMMA)

    def unlit(self, srgb: Floats) -> Floats:
        """Invert simplepbr's tone curve, x (6.2 x + 0.5) / (x (6.2 x + 1.7) + 0.06)."""
        shown = np.minimum(srgb, 0.975)
        a, b, c = 6.2 * (1 - shown), 0.5 - 1.7 * shown, -0.06 * shown
        return np.asarray(((np.sqrt(b * b - 4 * a * c) - b) / (2 * a) + 0.004) / 2**self.STOPS)

    def glow(self, srgb: Floats, opacity: float) -> Material:
        return _physical(rgba(0.5 * self.lit(srgb), opacity), self.unlit(0.72 * srgb), metallic=0, roughness=1)

    def show_through(self, output: GraphicsOutput, camera: Node) -> Callable[[], None]:
        import simplepbr

        output.set_clear_color(rgba(self.unlit(EARTH)))
        output.set_clear_stencil_active(True)
        camera.node().set_camera_mask(BitMask32.bit(0))
        tasks = self._base.task_mgr
        before = {task.id for task in tasks.getAllTasks()}
        pipeline = simplepbr.init(
            render_node=self._world,
            window=output,
            camera_node=camera,
            taskmgr=tasks,
            max_lights=1,  # More crashes Mesa's llvmpipe when shadows are on.
            exposure=self.STOPS,
            shadow_bias=0.0006,
            enable_hardware_skinning=False,
            env_map=self._sky,
        )

        theirs = [task for task in tasks.getAllTasks() if task.id not in before]

        def locate(task: Task) -> int:
            """simplepbr keeps one eye's position for the whole world, and each of our cameras needs its own."""
            at = ShaderInput(_EYE, camera.get_pos(self._world), priority=1)
            own = ShaderAttrib.make().set_shader_input(at)
            camera.node().set_initial_state(camera.node().get_initial_state().set_attrib(own))
            while task.frame and theirs:  # They search the whole scene for lights, which is needed only once.
                theirs.pop().remove()
            return Task.DS_cont

        self._world.set_shader_input(_EYE, camera.get_pos(self._world))
        added = [*theirs, tasks.add(locate, "eye position", sort=49)]

        def undo() -> None:  # simplepbr has no way of its own to end.
            for task in added:
                task.remove()
            pipeline._filtermgr.cleanup()

        return undo

    def focus_on(self, focus: Floats) -> None:
        self._sun.set_pos(point(focus + 10 * TO_SUN))

    def _sky_cube(self, size: int = 8) -> Texture:
        across = (np.arange(size) + 0.5) / size * 2 - 1
        s, t = np.meshgrid(across, across)
        one = np.ones_like(s)
        up = np.array([-s, s, t, -t, one, -one]) / np.sqrt(s * s + t * t + 1)
        paled = 0.6 * sky_colour(up) + 0.4 * sky_colour(up).mean(axis=-1, keepdims=True)
        cube = Texture("sky")
        cube.setup_cube_map(size, Texture.T_float, Texture.F_rgb32)
        cube.set_ram_image((self.SKY * paled**GAMMA / 2**self.STOPS)[..., ::-1].astype(np.float32).tobytes())
        return cube


def _shine(world: Node, towards_light: ArrayLike, colour: ArrayLike) -> "NodePath[DirectionalLight]":
    light = world.attach_new_node(DirectionalLight("light"))
    light.node().set_color(rgba(colour))
    light.look_at(-point(towards_light))
    world.set_light(light)
    return light


def _physical(colour: LColor, emission: Floats, metallic: float, roughness: float) -> Material:
    material = Material()
    material.set_base_color(colour)
    material.set_emission(rgba(emission))
    material.set_metallic(metallic)
    material.set_roughness(roughness)
    return material


def _finish_table(size: int = 32) -> Texture:
    """Map texture coordinates to metalness and roughness, so that a model of many materials is one draw call."""
    metallic, roughness = np.meshgrid(*[np.linspace(0, 255, size)] * 2)
    table = Texture("finishes")
    table.setup_2d_texture(size, size, Texture.T_unsigned_byte, Texture.F_rgb8)
    table.set_ram_image(np.dstack([metallic, roughness, np.full_like(metallic, 255)]).astype(np.uint8).tobytes())
    table.set_wrap_u(SamplerState.WM_clamp)
    table.set_wrap_v(SamplerState.WM_clamp)
    return table
