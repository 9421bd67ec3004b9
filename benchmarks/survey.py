"""Alignment, model import and large sites: python -m benchmarks.survey [scans|million|model|parts] [--seed N]."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh

from benchmarks.wide_inputs import ring_mesh, yard
from game.kinematics.trajectory import quintic
from game.modelling.enclosing import enclose_solid, volume
from game.modelling.reading import read_model
from game.modelling.reduction import Reducer
from game.safety.proof import first_hazard
from game.safety.worksite import Worksite
from game.survey.alignment import UndeterminedError, align_to_cloud, reach_of
from game.survey.clouds import read_cloud
from tests.conftest import SHARED_DATA
from tests.survey.scans import EYE, scan, true_errors


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def scans(seed, folder):
    rows, refused = [], 0
    for number in range(100 * seed, 100 * seed + 100):
        made = scan(number)
        try:
            found, seconds = timed(lambda made=made: align_to_cloud(made.guess, made.cloud, EYE))
        except UndeterminedError as error:
            refused += 1
            print(f"  scan {number} is refused: {error}")
            continue
        rows.append((*true_errors(made.truth, found.scenario, reach_of(made.truth)), found.margin, seconds))
    wires, others, margins, seconds = np.transpose(rows)
    good, uncovered = ((wires < 0.01) & (margins < 0.03)).sum(), (np.maximum(wires, others) > margins).sum()
    print(f"100 scans of 20,000 points: {refused} refused; {good} with conductors within 10 mm, margin under 30 mm")
    print(f"  worst error: {wires.max() * 1e3:.1f} mm on a conductor, {others.max() * 1e3:.1f} mm elsewhere")
    print(
        f"  added margin: {margins.min() * 1e3:.1f} to {margins.max() * 1e3:.1f} mm; short of the error in {uncovered}"
    )
    print(f"  median {np.median(seconds):.2f} s")
    return good >= 95 and not uncovered


def million(seed, folder):
    made, path = scan(seed, 1_000_000), folder / "scan.ply"
    trimesh.PointCloud(made.cloud).export(path)
    found, seconds = timed(lambda: align_to_cloud(made.guess, read_cloud(path), EYE))
    error = max(true_errors(made.truth, found.scenario, reach_of(made.truth)))
    print(f"A million points, from a PLY file to obstacles: {seconds:.2f} s")
    print(f"  error {error * 1e3:.1f} mm, margin {found.margin * 1e3:.1f} mm, {len(found.obstacles.shapes)} obstacles")
    return seconds < 5 and error < found.margin


def model(seed, folder):
    ring_mesh(200_000, seed).export(folder / "ring.stl")
    holds = True
    for path in (folder / "ring.stl", *SHARED_DATA.glob("ur5_forearm.dae")):
        original, reading = timed(lambda path=path: read_model(path, "m"))
        reduced, reducing = timed(lambda original=original: Reducer(original).to_count(len(original) // 10))
        shapes, enclosing = timed(lambda original=original: enclose_solid(original))
        filled = sum(map(volume, shapes)) / trimesh.convex.convex_hull(original.points).volume
        print(f"{path.name}: {len(original):,} to {len(reduced.mesh):,} triangles, within {reduced.error * 1e3:.2f} mm")
        print(f"  read {reading:.2f} s, reduced and measured {reducing:.2f} s, enclosed {enclosing:.2f} s")
        print(f"  {len(shapes)} shapes, of {filled:.2f} times its convex hull")
        holds &= reducing < 2 and filled <= 2
    return holds


def parts(seed, folder):
    costs = {}
    for count in (10, 250, 500, 1000, 2000, 4000):
        yard(folder / "yard.yaml", count, seed)
        site, loading = min((timed(lambda: Worksite.load(folder / "yard.yaml")) for _ in range(3)), key=lambda r: r[1])
        swing = quintic([site.start, np.add(site.start, (3, 0, 0, 0, 0, 0))], [0, 6])
        hazard, checking = timed(lambda site=site, swing=swing: first_hazard(site, swing))
        costs[count] = (loading + checking) / count
        if count > 10:  # The first run only loads the kernels.
            print(f"{count:5} parts: load {loading:.3f} s, proof {checking * 1e3:.1f} ms, {costs[count] * 1e6:.0f} µs")
        assert hazard is None, hazard
    return costs[2000] <= 1.25 * costs[250]


def main():
    benchmarks = {each.__name__: each for each in (scans, million, model, parts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=list(benchmarks))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        chosen = [options.only] if options.only else benchmarks
        missed = [name for name in chosen if not benchmarks[name](options.seed, Path(folder))]
    raise SystemExit(f"Targets missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
