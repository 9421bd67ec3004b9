"""Gaps against coal, and the bound on travel that the proof rests on."""

import numpy as np
import pytest

import game
from game.kinematics.frames import pose
from game.safety.instant_kernel import nearest_points
from game.safety.measuring import box_table, capsule_gaps, capsule_table, pairs_within, shape_gaps
from game.scenario.shapes import Capsule, box, capsule
from tests.sites import arm, make_site, wire


@pytest.fixture
def by_coal(oracle):
    coal = oracle("coal")
    from benchmarks.oracle import coal_shape

    def gap(*shapes):
        placed = [
            coal.CollisionObject(shape, coal.Transform3s(at.rotation, at.translation))
            for shape, at in map(coal_shape, shapes)
        ]
        return coal.distance(*placed, coal.DistanceRequest(), coal.DistanceResult())

    return gap


def random_shapes(rng, count):
    """Among them are balls, long wires, and shapes along the axes, which are parallel to each other."""
    for _ in range(count):
        centre, square = rng.uniform(-1, 1, 3), rng.random() < 0.4
        half = np.eye(3)[rng.integers(3)] * rng.choice([0, 0.3, 25]) if square else rng.normal(0, 0.3, 3)
        turn = np.zeros(3) if square else rng.uniform(-3, 3, 3)
        yield (
            capsule(centre - half, centre + half, rng.uniform(0.004, 0.1)),
            box(centre, rng.uniform(0.01, 0.6, 3), turn),
        )


def test_gaps_between_shapes_agree_with_coal(by_coal):
    rng = np.random.default_rng(0)
    sources, targets = ([shape for pair in random_shapes(rng, 25) for shape in pair] for _ in range(2))
    ours, theirs = (
        shape_gaps(sources, targets),
        np.array([[by_coal(one, other) for other in targets] for one in sources]),
    )
    apart = theirs > 1e-6
    assert 20 < (~apart).sum() < apart.sum()
    assert ours[apart] == pytest.approx(theirs[apart], abs=2e-6)
    assert ours[~apart].max() <= 1e-6


def test_near_pairs_among_many_shapes_are_those_of_the_full_table():
    rng = np.random.default_rng(2)
    shapes = [shape.moved(pose(rng.uniform(-9, 9, 3))) for pair in random_shapes(rng, 300) for shape in pair]
    expected = np.argwhere(shape_gaps(shapes[:400], shapes) <= 0.3).tolist()
    assert len(expected) > 500
    assert [[row, column] for row, column, _ in pairs_within(shapes[:400], shapes, 0.3)] == expected


def test_the_drawn_line_joins_the_two_surfaces():
    rng = np.random.default_rng(1)
    for (source, _), targets in zip(random_shapes(rng, 50), random_shapes(rng, 50), strict=True):
        for target in targets:
            if (gap := capsule_gaps([source], [target])[0, 0]) > 0:
                table = capsule_table if isinstance(target, Capsule) else box_table
                ends = nearest_points(capsule_table([source]), 0, table([target]), 0)
                assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(gap)
                on = capsule_gaps([capsule(end, end, 0.0) for end in ends], [source, target]).diagonal()
                assert on == pytest.approx([0, 0], abs=1e-9)


def test_the_least_gap_on_the_shipped_site_agrees_with_pinocchio_and_coal(oracle):
    oracle("pinocchio")
    from benchmarks.oracle import Oracle

    site = game.Worksite.load("arrester")
    near = np.where(site.geometry.gaps(site.start) < 2.5, site.gap_floors, site.gap_floors.min())
    theirs, q = Oracle(site, near), site.start + np.random.default_rng(0).normal(0, 0.8, (40, 12))
    expected = np.array([theirs.least_gap(row) for row in q])
    assert site.gap(q)[expected > 0] == pytest.approx(expected[expected > 0], abs=2e-6)
    assert [site.gap(row) for row in q] == pytest.approx(site.gap(q))


def test_no_limb_travels_farther_than_its_levers_allow():
    site, rng = game.Worksite.load("arrester"), np.random.default_rng(0)
    q = rng.uniform(-np.pi, np.pi, (3000, 12))
    for joint in range(12):
        moved = site.geometry.limb_ends(q + 1e-4 * np.eye(12)[joint]) - site.geometry.limb_ends(q)
        fastest, levers = np.linalg.norm(moved, axis=-1).max(axis=(0, 2)) / 1e-4, site.geometry.levers[:, joint]
        assert (fastest <= levers + 1e-6).all()
        assert (levers <= 1.35 * fastest + 0.05).all()


def test_a_base_is_not_judged_against_its_mount_but_the_rest_of_the_arm_is():
    table = {"name": "table", "potential": "earth", "box": {"centre": [0, 0, -0.05], "size": [2, 2, 0.1]}}
    site = make_site([table])
    assert site.gap(site.start) > 0.02
    assert site.gap([0, 0.5, 0, 0, 0, 0]) < 0


def test_with_no_parts_the_gap_is_infinite():
    assert make_site().gap(np.zeros(6)) == np.inf


@pytest.mark.parametrize(
    ("q", "complaint"),
    [([0] * 6, "12 angles, 6 for each arm .left, right., not 6"), ([np.nan] * 12, "finite"), ([[[0] * 12]], "shape")],
)
def test_bad_joints_are_named(q, complaint):
    site = make_site([wire("wire", "A", (0, 0, 2))], arms=[arm(), arm("right", (0, -1, 0))])
    with pytest.raises(game.InputError, match=complaint):
        site.gap(q)
