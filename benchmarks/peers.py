"""Liveline beside its peers, through each one's Python interface, taking turns in one run. The answers must agree.

python -m benchmarks.peers [--seed 0] [inverse forward gap plan timing]
"""

import argparse
import importlib.util
import time
from collections import Counter, defaultdict

import ik_geo
import mujoco
import numpy as np
import pinocchio as pin
import toppra
import ur_analytic_ik
from eaik.IK_DH import DhRobot
from scipy.spatial.transform import Rotation

import game
from benchmarks import motion_bench
from benchmarks.oracle import Oracle, add_arm
from benchmarks.planning import rrt_connect
from game.kinematics.trajectory import linear
from game.planning.groups import groups_of
from game.planning.search import length, paths
from game.planning.timing import JointLimits, flowing_through
from tests.poses import singular_joints
from tests.sites import bar, make_site

ROUNDS, BATCH = 15, 2000
UR5 = game.arm_model("ur5")


def race(count, **runners):
    """Microseconds for each of `count` answers: the median over rounds in which the runners take turns."""
    spent = {name: [] for name in runners}
    for _ in range(ROUNDS + 1):
        for name, runner in runners.items():
            began = time.perf_counter()
            runner()
            spent[name].append(time.perf_counter() - began)
    return {name: 1e6 * np.median(times[1:]) / count for name, times in spent.items()}


def show(work, ours, peers, target):
    listed = ", ".join(f"{name} {microseconds:.3g}" for name, microseconds in peers.items())
    print(f"{work:28} {ours:9.3g} µs {min(peers.values()) / ours:7.1f}x (target {target}x)   {listed}", flush=True)


def each(function, *columns):
    rows = list(zip(*columns, strict=True))

    def run():
        for row in rows:
            function(*row)

    return run


def kinematics_peers():
    frames = UR5.frames(np.zeros(6))
    axes, on_axes = frames[:6, :3, 2], frames[[0, 1, 2, 3, 5, 5, 6], :3, 3]
    geo = ik_geo.Robot.three_parallel_two_intersecting(axes, np.diff(on_axes, axis=0, prepend=[[0, 0, 0]]))
    return geo, frames[6, :3, :3], DhRobot(UR5.dh[:, 3], UR5.dh[:, 1], UR5.dh[:, 2])


def inverse(rng):
    geo, home, eaik = kinematics_peers()
    poses = UR5.forward(rng.uniform(-np.pi, np.pi, (BATCH, 6)))
    rotations, places = [(pose[:3, :3] @ home.T).T.tolist() for pose in poses], poses[:, :3, 3].tolist()
    analytic = ur_analytic_ik.ur5.inverse_kinematics
    for pose, rotation, place in zip(poses[:200], rotations, places, strict=False):
        solved = eaik.IK(pose)
        exact = [q for q, least_squares in geo.get_ik(rotation, place) if not least_squares]
        for theirs in (exact, solved.Q[~np.array(solved.is_LS)], analytic(pose)):
            misses = np.sin((np.reshape(theirs, (-1, 1, 6)) - UR5.inverse(pose)) / 2)
            assert len(theirs) and np.abs(misses).max(axis=2).min(axis=1).max() < 1e-5
    times = race(
        BATCH,
        one=each(UR5.inverse, poses),
        batch=lambda: UR5.inverse(poses),
        ik_geo=each(geo.get_ik, rotations, places),
        EAIK=each(eaik.IK, poses),
        EAIK_batched=lambda: eaik.IK_batched(poses, 1),
        ur_analytic_ik=each(analytic, poses),
    )
    one, batch = times.pop("one"), times.pop("batch")
    show("inverse, one pose", one, times, 2)
    show("inverse, a batch", batch, times, 15)
    singular = UR5.forward(singular_joints(UR5, rng, 1000))
    errors = [np.abs(UR5.forward(UR5.inverse(pose)) - pose).max(axis=(1, 2)) for pose in singular]
    print(f"  singular poses solved to 1e-9: {sum(len(e) > 0 and e.max() < 1e-9 for e in errors)} of {len(singular)}")


def forward(rng):
    (geo, _, eaik), model = kinematics_peers(), pin.Model()
    flange, data = add_arm(model, UR5.dh)[6][1], model.createData()
    q = rng.uniform(-np.pi, np.pi, (BATCH, 6))
    for row, ours in zip(q[:200], UR5.forward(q), strict=False):
        pin.forwardKinematics(model, data, row)
        assert np.allclose((data.oMi[6] * flange).homogeneous, ours) and np.allclose(eaik.fwdKin(row), ours)
        assert np.allclose(geo.forward_kinematics(row.tolist())[1], ours[:3, 3])
    times = race(
        BATCH,
        batch=lambda: UR5.forward(q),
        pinocchio=each(pin.forwardKinematics, [model] * BATCH, [data] * BATCH, q),
        ik_geo=each(geo.forward_kinematics, q.tolist()),
        EAIK=each(eaik.fwdKin, q),
    )
    show("forward, a batch", times.pop("batch"), times, 4)


def mujoco_gap(site):
    """One distance sensor from each link to the body that holds the parts."""

    def geoms(solids):
        shapes = [solid.shape for solid in solids]
        return "".join(f'<geom type="capsule" size="{s.radius}" fromto="{words([*s.start, *s.end])}"/>' for s in shapes)

    def words(numbers):
        return " ".join(map(str, numbers))

    limbs, bodies = site.geometry.limbs, ""
    for frame in range(6, -1, -1):
        link = site.arms[0].model.chain[frame]
        place = (
            f'pos="{words(link[:3, 3])}" quat="{words(Rotation.from_matrix(link[:3, :3]).as_quat(scalar_first=True))}"'
        )
        bodies = f'<body name="{frame}" {place}>{geoms(limb for limb in limbs if limb.frame == frame)}{bodies}</body>'
        if frame:
            bodies = f'<body><joint axis="0 0 1"/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>{bodies}</body>'
    sensors = "".join(f'<distance body1="{frame}" body2="parts" cutoff="10"/>' for frame in range(7))
    world = f'<worldbody><body name="parts">{geoms(site.solids[len(limbs) :])}</body>{bodies}</worldbody>'
    model = mujoco.MjModel.from_xml_string(f"<mujoco>{world}<sensor>{sensors}</sensor></mujoco>")
    data = mujoco.MjData(model)

    def least(q):
        data.qpos = q
        mujoco.mj_kinematics(model, data)
        mujoco.mj_sensorPos(model, data)
        return data.sensordata.min()

    return least


def gap(rng):
    centres, halves = rng.uniform(0.3, 1.2, (40, 3)) * rng.choice([-1, 1], (40, 3)), rng.normal(0, 0.1, (40, 3))
    site = make_site([bar(f"{k}", "earth", c - h, c + h) for k, (c, h) in enumerate(zip(centres, halves, strict=True))])
    q, by_mujoco, oracle = rng.uniform(-np.pi, np.pi, (BATCH, 6)), mujoco_gap(site), Oracle(site, site.gap_floors)
    for row, ours in zip(q[:200], site.gap(q), strict=False):
        assert np.allclose([site.gap(row), by_mujoco(row), oracle.least_gap(row)], ours, atol=1e-6)
    times = race(
        BATCH,
        one=each(site.gap, q),
        batch=lambda: site.gap(q),
        MuJoCo=each(by_mujoco, q),
        coal=each(oracle.least_gap, q),
    )
    one, batch = times.pop("one"), times.pop("batch")
    show("least gap, one pose", one, times, 5)
    show("least gap, a batch", batch, times, 10)


def timed(function, *arguments):
    began = time.perf_counter()
    return function(*arguments), 1e6 * (time.perf_counter() - began)


def collides(oracle, path):
    return oracle.first_hazard(linear(path, np.arange(len(path))), 0.01) is not None


def plan(rng):
    """Every problem is ours and VAMP's to solve, and every seventh OMPL's, which checks poses with coal."""
    problems, seed = list(motion_bench.problems()), int(rng.integers(2**31))
    game.plan(problems[0].site, problems[0].start, problems[0].goal)
    spent, lengths, colliding = defaultdict(list), defaultdict(list), Counter()
    for index, problem in enumerate(problems):
        site, start, goal, oracle = problem.site, problem.start, problem.goal, Oracle(problem.site)
        spent["site"].append(timed(groups_of, site)[1])
        (path, _), search = timed(next, paths(site, start, goal[None], seed))
        lengths["Liveline"].append(length(path))
        spent["search"].append(search)
        site.checks  # noqa: B018
        spent["whole"].append(timed(game.plan, site, start, goal, seed)[1])
        if index % 7 == 0:
            is_valid = lambda q, oracle=oracle: not oracle.is_hazard(np.array(q))  # noqa: E731
            spent["OMPL"].append(timed(rrt_connect, is_valid, site.joint_limits, start, goal, 5.0, 1 / 32, True)[1])
            spent["same"].append(search)
        if importlib.util.find_spec("vamp"):
            theirs, microseconds = timed(motion_bench.vamp_planner(problem))
            spent["VAMP"].append(microseconds)
            if theirs is not None:
                colliding["VAMP"] += collides(oracle, theirs.numpy())
                lengths["VAMP"].append(length(theirs.numpy()))
        colliding["Liveline"] += collides(oracle, path)
    show("plan and shorten, median", np.median(spent["same"]), {"OMPL": np.median(spent["OMPL"])}, 20)
    if spent["VAMP"]:
        show("plan and shorten, median", np.median(spent["search"]), {"VAMP": np.median(spent["VAMP"])}, 2)
    else:
        print("  VAMP does not import")
    print(f"  {len(problems)} problems solved; paths that collide by coal: {dict(colliding)}")
    print("  median length in radians:", {name: round(float(np.median(each)), 2) for name, each in lengths.items()})
    print("  Median, mean and 95th percentile in µs:")
    labels = {"search": "search and shortening", "VAMP": "VAMP", "whole": "game.plan", "site": "preparing a site, once"}
    for key in filter(spent.get, labels):
        median, slow = np.percentile(spent[key], [50, 95])
        print(f"  {labels[key]}: {median:.0f}, {np.mean(spent[key]):.0f}, {slow:.0f}")


def timing(rng):
    limits, waypoints = JointLimits(1.0, 1.5), np.cumsum(rng.uniform(0, 0.6, (30, 6, 6)), axis=1)
    bounds = [
        toppra.constraint.JointVelocityConstraint(np.tile([-limits.speed, limits.speed], (6, 1))),
        toppra.constraint.JointAccelerationConstraint(np.tile([-limits.acceleration, limits.acceleration], (6, 1))),
    ]

    def by_toppra(path):
        curve = toppra.SplineInterpolator(np.linspace(0, 1, len(path)), path)
        return toppra.algorithm.TOPPRA(bounds, curve, parametrizer="ParametrizeConstAccel").compute_trajectory()

    ratios = []
    for path in waypoints:
        ours, theirs = flowing_through(path, limits), by_toppra(path)
        assert limits.strain(ours) < 1.001 and np.allclose([ours.end, theirs(theirs.duration)], path[-1], atol=1e-4)
        ratios.append(ours.duration / theirs.duration)
    times = race(30, ours=each(flowing_through, waypoints, [limits] * 30), toppra=each(by_toppra, waypoints))
    show("timing a path", times.pop("ours"), times, 10)
    print(f"  our motion takes {np.median(ratios):.2f} of the time of toppra's, at the median")


def main():
    rows = {row.__name__: row for row in (inverse, forward, gap, plan, timing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(rows), help=", ".join(rows))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.rows:
        rows[name](np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
