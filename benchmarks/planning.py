"""Plans at the pole top, beside OMPL's RRT-Connect.

python -m benchmarks.planning [--problems 200] [--seed 0]
"""

import argparse
import time

import numpy as np
from ompl import base, geometric, util

import game
from benchmarks.oracle import Oracle
from game.kinematics.trajectory import linear, standing
from game.planning.timing import JointLimits, flowing_through, stopping_at_each
from game.safety.proof import first_approach, hazard_standing_at

util.setLogLevel(util.LogLevel.LOG_ERROR)


def pole_top_problems(seed, count):
    """One arm of a shipped site, between two random clear poses that no straight move joins."""
    rng = np.random.default_rng(seed)
    sites = [game.Worksite.load("arrester"), game.Worksite.load("fetch-arrester")]
    for index in range(count):
        site, arm = sites[index // 2 % 2], index % 2
        while True:
            start, goal = (_clear_pose(rng, site, arm) for _ in range(2))
            if first_approach(site, linear([start, goal], [0, 1])) is not None:
                yield site, arm, start, goal
                break


def _clear_pose(rng, site, arm):
    while True:
        q = site.start
        q[6 * arm : 6 * arm + 6] = rng.uniform(-np.pi, np.pi, 6)
        if first_approach(site, standing(q)) is None and not hazard_standing_at(site, q):
            return q


def rrt_connect(is_valid, limits, start, goal, seconds, resolution, shorten=False):
    """Returns OMPL's path, or None. It checks each edge every `resolution` radians."""
    space, bounds = base.RealVectorStateSpace(6), base.RealVectorBounds(6)
    for joint, (low, high) in enumerate(limits):
        bounds.setLow(joint, low)
        bounds.setHigh(joint, high)
    space.setBounds(bounds)
    setup = geometric.SimpleSetup(space)
    setup.setStateValidityChecker(lambda state: is_valid(state[0:6]))
    information = setup.getSpaceInformation()
    information.setStateValidityCheckingResolution(resolution / space.getMaximumExtent())
    ends = space.allocState(), space.allocState()
    ends[0][0:6], ends[1][0:6] = list(start), list(goal)
    setup.setStartAndGoalStates(*ends)
    setup.setPlanner(geometric.RRTConnect(information))
    setup.solve(seconds)
    if not setup.haveExactSolutionPath():
        return None
    if shorten:
        setup.simplifySolution()
    return np.array([state[0:6] for state in setup.getSolutionPath().getStates()])


def ompl_path(site, arm, start, goal, seconds=5.0):
    """OMPL gets our own compiled check of a pose, which is the quickest one at hand."""
    joints, pose = slice(6 * arm, 6 * arm + 6), standing(start)

    def is_valid(angles):
        pose.coefficients[0, 0, joints] = angles
        return first_approach(site, pose) is None

    return rrt_connect(is_valid, site.joint_limits[joints], start[joints], goal[joints], seconds, resolution=0.02)


def our_plan(site, start, goal, seed):
    began = time.perf_counter()
    try:
        trajectory = game.plan(site, start, goal, seed)
    except game.PlanningError:
        trajectory = None
    return trajectory, time.perf_counter() - began


def duration_ratios(seed, count):
    """Paths of 3 to 12 waypoints that never reverse a joint: our time over that of stopping at each."""
    rng, limits = np.random.default_rng(seed), JointLimits.of(game.Worksite.load("arrester"))
    for _ in range(count):
        path = np.cumsum(rng.uniform(0, 0.6, (rng.integers(3, 13), 6)), axis=0) * rng.choice([-1, 1], 6)
        yield flowing_through(path, limits).duration / stopping_at_each(path, limits).duration


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    problems = list(pole_top_problems(options.seed, options.problems))
    our_plan(problems[0][0], *problems[0][2:], seed=0)
    ours = [our_plan(site, start, goal, options.seed) for site, _, start, goal in problems]
    solved = np.array([trajectory is not None for trajectory, _ in ours])
    milliseconds = 1000 * np.array([seconds for _, seconds in ours])
    print(f"Liveline solves {solved.sum()} of {len(problems)}; median, 95th percentile and worst in ms:")
    print("  solved ", np.percentile(milliseconds[solved], [50, 95, 100]).round(1))
    print("  all    ", np.percentile(milliseconds, [50, 95, 100]).round(1), flush=True)
    theirs, spent = [], []
    for problem in problems:
        began = time.perf_counter()
        theirs.append(ompl_path(*problem) is not None)
        spent.append(1000 * (time.perf_counter() - began))
    print(f"OMPL solves {sum(theirs)} in 5 s each, at a median of {np.median(np.array(spent)[theirs]):.0f} ms")
    print(f"Of those, Liveline solves {solved[theirs].sum()}")
    oracles = {site: Oracle(site) for site in {problem[0] for problem in problems}}
    plans = [(problem[0], plan) for problem, (plan, _) in zip(problems, ours, strict=True) if plan]
    print(f"Unsafe by coal: {sum(oracles[site].first_hazard(plan, 0.02) is not None for site, plan in plans)}")
    print(
        f"Duration against stopping at each waypoint: median {np.median(list(duration_ratios(options.seed, 500))):.2f}"
    )


if __name__ == "__main__":
    main()
