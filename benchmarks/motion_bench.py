"""The MotionBenchMaker UR5 problems as work sites: the sphere model as an arm, the obstacles as parts."""

import tarfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pinocchio as pin
import yaml
from scipy.spatial.transform import Rotation

from game.kinematics.frames import inverted, pose, transformed
from game.safety.proof import hazard_standing_at
from game.safety.worksite import Worksite
from game.scenario.arms import ArmType, arm_model
from game.scenario.shapes import capsule
from tests.sites import bar, make_site

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
JOINTS = ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
# The URDF's base stands on a pedestal, and faces away from the controller's base frame.
WORLD_T_BASE = pose((0, 0, 0.9144), (0, 0, 1.57 + np.pi))


@dataclass(frozen=True)
class Problem:
    site: Worksite
    start: np.ndarray
    goal: np.ndarray
    objects: list


@cache
def sphere_arm():
    """The URDF's spheres in our DH frames, with its joint limits and the pairs that its SRDF leaves out."""
    urdf = str(DATA / "ur5_spherized.urdf")
    model = pin.buildModelFromUrdf(urdf)
    shapes = pin.buildGeomFromUrdf(model, urdf, pin.GeometryType.COLLISION)
    placed = pin.GeometryData(shapes)
    pin.updateGeometryPlacements(model, model.createData(), shapes, placed, np.zeros(6))
    shapes.addAllCollisionPairs()
    pin.removeCollisionPairs(model, shapes, str(DATA / "ur5.srdf"))
    ur5 = replace(arm_model("ur5"), joint_limits=np.c_[model.lowerPositionLimit, model.upperPositionLimit])
    frames, spheres = WORLD_T_BASE @ ur5.frames(np.zeros(6)), []
    for shape, place in zip(shapes.geometryObjects, placed.oMg, strict=True):
        centre = transformed(inverted(frames[shape.parentJoint]), place.translation)
        spheres.append((shape.parentJoint, capsule(centre, centre, shape.geometry.radius)))
    judged = {
        (end, spheres[other][0])
        for pair in shapes.collisionPairs
        for end, other in ((pair.first, pair.second), (pair.second, pair.first))
    }
    never = {
        sphere: tuple(link for link in range(7) if (k, link) not in judged) for k, (_, sphere) in enumerate(spheres)
    }
    return ArmType(ur5, tuple(tuple(s for frame, s in spheres if frame == link) for link in range(7)), never)


def _objects(scene, boxed):
    """As in VAMP's own benchmark, a cylinder is the capsule around it or, in the `boxed` problems, the box."""
    for thing in scene["world"]["collision_objects"]:
        place, shape = thing["primitive_poses"][0], thing["primitives"][0]
        kind, size = shape["type"], shape["dimensions"]
        if kind == "cylinder" and boxed:
            kind, size = "box", [2 * size[1], 2 * size[1], size[0]]
        own = thing.get("pose", {"position": [0, 0, 0], "orientation": [0, 0, 0, 1]})
        turn = Rotation.from_quat(own["orientation"])
        centre = own["position"] + turn.apply(place["position"])
        yield thing["id"], kind, size, centre, turn * Rotation.from_quat(place["orientation"])


def _part(name, kind, size, centre, rotation):
    if kind == "box":
        box = {"centre": centre.tolist(), "size": size, "rpy_deg": rotation.as_euler("xyz", degrees=True).tolist()}
        return {"name": name, "potential": "insulating", "box": box}
    half = rotation.apply([0, 0, size[0] / 2])
    return bar(name, "insulating", centre - half, centre + half, size[1])


def _problem(scene, request, boxed):
    objects, names = list(_objects(scene, boxed)), [f"{joint}_joint" for joint in JOINTS]
    plain = make_site(
        [_part(*thing) for thing in objects], "contact-only", margin={"tracking": 0, "calibration": 0}
    ).scenario
    arm = replace(plain.arms[0], type=sphere_arm(), model=sphere_arm().model, world_T_base=WORLD_T_BASE)
    state = request["start_state"]["joint_state"]
    start = dict(zip(state["name"], state["position"], strict=True))
    goal = {joint["joint_name"]: joint["position"] for joint in request["goal_constraints"][0]["joint_constraints"]}
    ends = (np.array([angles[name] for name in names], dtype=float) for angles in (start, goal))
    return Problem(Worksite(replace(plain, arms=(arm,))), *ends, objects)


def problems(every=1):
    """Those whose start and goal are clear."""
    with tarfile.open(DATA / "motionbenchmaker_ur5.tar.bz2") as archive:
        texts = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    for name in sorted(name for name in texts if "/scene" in name)[::every]:
        scene, request = (yaml.load(texts[key], yaml.CSafeLoader) for key in (name, name.replace("/scene", "/request")))
        problem = _problem(scene, request, boxed="/box_" in name)
        if not any(hazard_standing_at(problem.site, q) for q in (problem.start, problem.goal)):
            yield problem


def vamp_planner(problem):
    """Returns a function that plans and simplifies with VAMP's default settings, and returns the path."""
    import vamp

    robot, rrt_connect, settings, simplifying = vamp.configure_robot_and_planner_with_kwargs("ur5", "rrtc")
    settings.max_samples = 10_000
    scene, sampler = vamp.Environment(), robot.halton()
    for _, kind, size, centre, rotation in problem.objects:
        place = centre.tolist(), rotation.as_euler("xyz").tolist()
        if kind == "box":
            scene.add_cuboid(vamp.Cuboid(*place, [length / 2 for length in size]))
        else:
            scene.add_capsule(vamp.Cylinder(*place, size[1], size[0]))
    start, goals = problem.start.tolist(), [problem.goal.tolist()]

    def plan():
        found = rrt_connect(start, goals, scene, settings, sampler)
        return robot.simplify(found.path, scene, simplifying, sampler).path if found.solved else None

    return plan
