import numpy as np
import pytest
import trimesh

from game.modelling.catalogue import built
from game.modelling.materials import RUBBER
from game.modelling.shapes import shape_surface
from game.safety.measuring import capsule_gaps
from game.safety.worksite import Worksite
from game.scenario.shapes import box, capsule


def outside(points, shapes):
    return capsule_gaps([capsule(point, point, 0) for point in points], shapes).min(axis=1)


@pytest.mark.parametrize("grown", [0.0, 0.4])
@pytest.mark.parametrize(
    "shape",
    [capsule((1, 2, 3), (2, 0, 3.5), 0.1), capsule((1, 1, 1), (1, 1, 1), 0.2), box((1, 2, 3), (1, 2, 3), (1, 2, 3))],
)
def test_a_shapes_surface_lies_at_the_asked_distance_and_faces_outwards(shape, grown):
    surface = shape_surface(shape, RUBBER, grown)
    assert outside(surface.points, [shape]) == pytest.approx(grown, abs=1e-6)
    assert trimesh.Trimesh(surface.points, surface.triangles).volume > 0


def test_what_is_drawn_lies_within_what_safety_judges():
    """Otherwise the operator would see a touch that the twin calls clear."""
    site = Worksite.load("arrester")
    ends = site.geometry.limb_ends(site.start[None])[0]
    bases = [site.geometry.limb_at(k, ends) for k, limb in enumerate(site.geometry.limbs) if limb.link == "base"]
    parts = {
        tuple(look.model for look in placed.part.looks): placed.part for placed in site.placements if placed.part.looks
    }
    assert len(parts) > 15
    beyond = {}
    for models, part in parts.items():
        points = np.concatenate(
            [
                (surface.points * (1, 1, look.stretch)) @ look.pose[:3, :3].T + look.pose[:3, 3]
                for look in part.looks
                for surface in built(look.model).surfaces()
            ]
        )
        if models == ("truck",):  # Above the body, the turret is within the boom's capsule.
            points = points[points[:, 2] <= part.pieces[0].shape.size[2]]
        beyond[models[0]] = outside(points, [piece.shape for piece in part.pieces] + bases).max()
    assert {model: round(metres, 4) for model, metres in beyond.items() if metres > 0.005} == {}
