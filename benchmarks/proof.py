"""The proof against dense sampling by coal: is it ever wrong, and how often is it too cautious?

python -m benchmarks.proof [--motions 10000] [--near-misses 1000] [--seed 0]
"""

import argparse
import time
from collections import Counter

import numpy as np

import game
from benchmarks.oracle import Oracle
from game.kinematics.trajectory import linear
from game.safety.proof import first_approach, hazard_standing_at
from tests.sites import arm, bar, make_site

MOTIONS_A_SITE = 20
# With no margin and no distance, an 8 mm wire is all there is to find.
BARE = {"rules": "contact-only", "margin": {"tracking": 0, "calibration": 0}}
RULES = [(BARE, 0.0), ({"rules": "contact-only"}, 0.0), ({"rules": "cn-10kv"}, 0.4), ({"rules": "osha-10kv"}, 0.65)]


def random_direction(rng):
    vector = rng.normal(size=3)
    return vector / np.linalg.norm(vector)


def random_arms(rng):
    model, tool = rng.choice(["ur5", "ur5e"]), rng.choice(["gripper", "clamp-rod", "socket-rod", ""])
    arms = [arm(model=str(model), **({"tool": str(tool)} if tool else {}))]
    return arms + [arm("right", (0, -0.8, 0))] * int(rng.random() < 0.25)


def wire_across(rng, name, through, normal):
    along = np.cross(normal, random_direction(rng))
    along *= 2 / np.linalg.norm(along)
    return bar(name, str(rng.choice(["A", "B", "C"])), through - along, through + along, radius=0.004)


def random_site(rng):
    rules, distance = RULES[rng.choice(4, p=[0.4, 0.2, 0.3, 0.1])]
    normals = [random_direction(rng) for _ in range(rng.integers(3, 7))]
    wires = [wire_across(rng, f"wire-{k}", n * (distance + rng.uniform(0.4, 0.9)), n) for k, n in enumerate(normals)]
    return make_site(wires, arms=random_arms(rng), **rules)


def clear_pose(rng, site, near=None, spread=1.0):
    for _ in range(200):
        q = rng.uniform(-3, 3, len(site.start)) if near is None else near + rng.normal(0, spread, len(near))
        if not hazard_standing_at(site, q):
            return q
    return None


def random_motion(rng, site):
    """Its waypoints are all clear, so whatever is wrong with it lies between them."""
    points = [clear_pose(rng, site)]
    for _ in range(rng.integers(1, 3)):
        points.append(None if points[-1] is None else clear_pose(rng, site, points[-1], rng.uniform(0.3, 1.2)))
    if points[-1] is None:
        return None
    times = np.arange(len(points)) * 2.0
    if rng.random() < 0.3:
        return linear(points, times)
    return game.quintic(points, times, *rng.normal(0, 0.2, (2, *np.shape(points))))


def random_motions(seed, count):
    """Counts the motions by (our verdict, the oracle's)."""
    rng, verdicts = np.random.default_rng(seed), Counter()
    while verdicts.total() < count:
        site = random_site(rng)
        oracle = Oracle(site)
        for _ in range(min(MOTIONS_A_SITE, count - verdicts.total())):
            if (motion := random_motion(rng, site)) is None:
                break
            ours, theirs = first_approach(site, motion), oracle.first_hazard(motion)
            late = None not in (ours, theirs) and ours > theirs
            verdicts[
                "late" if late else "clear" if ours is None else "hazard", "clear" if theirs is None else "hazard"
            ] += 1
    return verdicts


def near_miss(rng):
    """A motion and a site with one wire, moved until by the oracle the motion keeps 5 to 20 mm more than it must."""
    (rules, distance), arms = RULES[rng.integers(4)], random_arms(rng)[:1]
    empty = make_site(arms=arms, **rules)
    motion = random_motion(rng, empty)
    if motion is None or first_approach(empty, motion, 0.005) is not None:
        return None
    samples = motion.position(motion.close_times(0.005))
    flange = empty.arms[0].model.forward(motion.position(motion.duration / 2))[:3, 3]
    outwards, wanted = flange / np.linalg.norm(flange), rng.uniform(0.006, 0.019)
    wire, offset = wire_across(rng, "wire", flange + outwards * (distance + 1.2), outwards), 0.0
    ends = np.array([wire["capsule"]["from"], wire["capsule"]["to"]])
    for _ in range(12):
        site = make_site([bar("wire", "A", *(ends - offset * outwards), radius=0.004)], arms=arms, **rules)
        spare = site.clearance(samples)
        offset += spare.min() - wanted
        if abs(spare.min() - wanted) < 0.0005:
            oracle = Oracle(site, np.where(site.gap_floors == 0, site.requirements.floors, site.gap_floors))
            measured = min((oracle.gaps(q) - oracle.floors).min() for q in samples[np.argsort(spare)[:10]])
            return (site, motion) if 0.005 <= measured <= 0.020 and oracle.first_hazard(motion, 0.005) is None else None
    return None


def refused_near_misses(seed, count):
    rng, refused = np.random.default_rng(seed), []
    while len(refused) < count:
        if found := near_miss(rng):
            refused.append(first_approach(*found) is not None)
    return sum(refused)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--motions", type=int, default=10_000)
    parser.add_argument("--near-misses", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    options, began = parser.parse_args(), time.perf_counter()
    for (ours, theirs), count in sorted(random_motions(options.seed, options.motions).items()):
        print(f"proof: {ours:7} coal: {theirs:7} {count:6}", flush=True)
    print(f"refused {refused_near_misses(options.seed, options.near_misses)} of {options.near_misses} near misses")
    print(f"{time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
