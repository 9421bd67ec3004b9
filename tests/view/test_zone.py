import numpy as np

from game.modelling.materials import Material
from game.modelling.shapes import shape_surface
from game.safety.measuring import capsule_gaps
from game.safety.worksite import Worksite
from game.scenario.shapes import capsule
from game.view.zone import outer_surfaces, zone_distances


def test_only_faces_that_lie_inside_the_zone_are_left_out():
    site = Worksite.load("arrester")
    distances = zone_distances(site)
    shapes, left_out, kept = [site.solids[index].shape for index in distances], [], 0
    for shape, far, outer in zip(shapes, distances.values(), outer_surfaces(site, distances), strict=True):
        whole = shape_surface(shape, Material("zone", "#ffffff"), far)
        shown = {face.tobytes() for face in outer.points[outer.triangles]}
        left_out += [face for face in whole.points[whole.triangles] if face.tobytes() not in shown]
        kept += len(shown)
    assert len(left_out) > kept > 1000
    balls = [capsule(corner, corner, 0.0) for corner in np.unique(np.reshape(left_out, (-1, 3)), axis=0)]
    assert (capsule_gaps(balls, shapes) - list(distances.values())).min(axis=1).max() < -0.01
