"""The seeded files that `benchmarks.wide` gives to commands: python -m benchmarks.wide_inputs FOLDER SEED NAME ...

A name is a maker, a size and an ending, as in `table-1000.csv`.
"""

import math
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
import trimesh
import yaml

from benchmarks.recording import write
from game.recording.tables import joint_columns
from game.safety.worksite import Worksite
from game.scenario.saving import save_scenario
from game.training.lesson import Lesson
from game.training.results import marked
from tests.sites import bar, scenario_data
from tests.survey.scans import scan, touches, true_and_guessed
from tests.training.trainees import WIRES, bridge, sitting


def yard_data(count, seed):
    """Live, earthed and floating metal, with one arm in a clearing."""
    rng, side = np.random.default_rng(seed), math.ceil(count ** (1 / 3))
    spots = np.array(np.unravel_index(np.arange(count), (side,) * 3)).T * 0.5 + (1.8, -side / 4, -side / 4)
    kinds = rng.choice(["A", "B", "C", "earth", "floating", "insulating"], count).tolist()
    return scenario_data(bar(f"part-{k}", kinds[k], at, at + rng.uniform(-0.1, 0.1, 3)) for k, at in enumerate(spots))


def ring_mesh(triangles, seed):
    sections = round(math.sqrt(triangles / 3.2))
    mesh = trimesh.creation.torus(0.5, 0.15, round(1.6 * sections), sections)
    mesh.vertices += 0.01 * np.sin(mesh.vertices[:, ::-1] * np.random.default_rng(seed).uniform(20, 40, 3))
    return mesh


def sway(rows, seed, reach):
    """Times at 500 Hz, and both arms wandering around the arrester job's start."""
    rng, times = np.random.default_rng(seed), np.arange(rows) / 500
    waves = reach * np.sin(times[:, None] * rng.uniform(0.05, 0.4, 12))
    return times, Worksite.load("arrester").start + waves + rng.normal(0, 1e-5, waves.shape)


def yard(path, count, seed):
    job = [{"name": "Turn", "arm": "left", "move": {"joints_deg": [170, -90, 90, -180, -90, 0]}}]
    path.write_text(yaml.dump(yard_data(count, seed) | {"job": job}, Dumper=yaml.CSafeDumper), encoding="utf-8")


def job(path, steps, seed):
    goals = np.random.default_rng(seed).uniform(-20, 20, (steps, 6)) + np.array([0, -90, 90, -180, -90, 0])
    moves = [{"name": f"Move {k}", "arm": "left", "move": {"joints_deg": q}} for k, q in enumerate(goals.tolist())]
    path.write_text(yaml.safe_dump(yard_data(10, seed) | {"job": moves}), encoding="utf-8")


def table(path, rows, seed, reach=0.03):
    header = ",".join(["time_s", *joint_columns(["left", "right"])])
    np.savetxt(path, np.column_stack(sway(rows, seed, reach)), "%.9f", ",", header=header, comments="")


def mishaps(path, rows, seed):
    table(path, rows, seed, reach=0.9)


def log(path, rows, seed):
    """As an RTDE recorder writes it: with spaces, and with more columns than are needed."""
    times, q = sway(rows, seed, 0.03)
    tips = Worksite.load("arrester").arms[0].model.forward(q[:, :6])[:, :3, 3]
    names = [f"{kind}_{k}" for kind in ("actual_q", "actual_qd", "actual_TCP_pose") for k in range(6)]
    values = np.column_stack([times + 5000, q, tips, tips])
    np.savetxt(path, values, "%.12g", " ", header=" ".join(["timestamp", *names]), comments="")


def recording(path, seconds, seed):
    write(path, seconds / 3600, 0.24, seed)


def cloud(path, points, seed):
    points = scan(seed, points).cloud
    np.savetxt(path, points, "%.4f") if path.suffix == ".xyz" else trimesh.PointCloud(points).export(path)


def guess(path, _, seed):
    save_scenario(path, true_and_guessed(np.random.default_rng(seed), "arrester")[1].scenario, "")


def touched(path, count, seed):
    rng = np.random.default_rng(seed)
    truth = true_and_guessed(rng, "arrester")[0]
    rounds = (zip(*touches(truth, rng), strict=True) for _ in range(count))
    lines = (f"{part},{x:.4f},{y:.4f},{z:.4f}\n" for each in rounds for part, (x, y, z) in each)
    path.write_text("".join(["part,x,y,z\n", *islice(lines, count)]), encoding="utf-8")


def ring(path, triangles, seed):
    ring_mesh(triangles, seed).export(path)


def attempts(path, count, seed):
    """Twenty attempts for each trainee, already marked, as `liveline train` leaves them."""
    for number in range(count):
        if number % 20 == 0:
            with sitting(Lesson.load(WIRES), path, name=f"Trainee {seed + number // 20}") as trainee:
                bridge(trainee) if number % 40 else trainee.do_all()
            first = marked(trainee.session.recorder.path).recording.parent
        else:
            shutil.copytree(first, first.with_name(f"{first.name}-{number}"))


def rows(path, count, seed):
    """The shortest rows that there can be, to pass the limit on their number."""
    path.write_text("actual_q_0,actual_q_1,actual_q_2,actual_q_3,actual_q_4,actual_q_5\n" + "0,0,0,0,0,0\n" * count)


def blank(path, count, seed):
    """A binary STL or PLY file of zeros, to pass the limit on triangles or points."""
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    head, size = {
        ".stl": (bytes(80) + count.to_bytes(4, "little"), 50),
        ".ply": (f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{axes}end_header\n".encode(), 12),
    }[path.suffix]
    with path.open("wb") as file:
        file.truncate(file.write(head) + count * size)


if __name__ == "__main__":
    folder, seed, *names = sys.argv[1:]
    for name in names:
        maker, size = Path(name).stem.split("-")
        with tempfile.TemporaryDirectory(dir=folder) as drafts:
            globals()[maker](Path(drafts, name), int(size), int(seed))
            Path(drafts, name).rename(Path(folder, name))
