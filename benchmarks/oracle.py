"""A site's shapes in pinocchio and coal, which share no code with Liveline's kinematics and distances."""

import coal
import numpy as np
import pinocchio as pin

from game.safety.geometry import IGNORED
from game.scenario.shapes import Box


def dh_link(a, d, alpha):
    return pin.SE3(pin.rpy.rpyToMatrix(alpha, 0, 0), np.array([a, 0, d]))


def add_arm(model, dh, world_T_base=None):
    """Returns, for DH frames 0 to 6, the joint that carries the frame and the frame's place on it."""
    frames = [(0, pin.SE3(np.eye(4) if world_T_base is None else world_T_base))]
    for _, a, d, alpha in dh:
        joint = model.addJoint(frames[-1][0], pin.JointModelRZ(), frames[-1][1], f"joint {model.njoints}")
        frames.append((joint, dh_link(a, d, alpha)))
    return frames


def coal_shape(shape):
    """Returns the shape, centred as coal wants it, and its pose."""
    if isinstance(shape, Box):
        return coal.Box(*shape.size), pin.SE3(shape.pose)
    axis, middle = shape.end - shape.start, (shape.start + shape.end) / 2
    if np.linalg.norm(axis) < 1e-9:
        return coal.Sphere(shape.radius), pin.SE3(np.eye(3), middle)
    rotation = pin.Quaternion.FromTwoVectors(np.array([0.0, 0, 1]), axis).matrix()
    return coal.Capsule(shape.radius, np.linalg.norm(axis)), pin.SE3(rotation, middle)


class Oracle:
    """Measures the pairs that have an entry in `floors`, which by default is what the site's rules require."""

    def __init__(self, site, floors=None):
        floors = site.requirements.floors if floors is None else floors
        self.model, self.shapes = pin.Model(), pin.GeometryModel()
        frames = [add_arm(self.model, arm.model.dh, arm.world_T_base) for arm in site.arms]
        for index, solid in enumerate(site.solids):
            joint, place = (0, pin.SE3.Identity()) if solid.arm is None else frames[solid.arm][solid.frame]
            shape, pose = coal_shape(solid.shape)
            self.shapes.addGeometryObject(pin.GeometryObject(str(index), joint, place * pose, shape))
        limbs, targets = np.indices(floors.shape)
        self.pairs = np.nonzero((floors > IGNORED) & ((targets < limbs) | (targets >= len(floors))))
        self.floors = floors[self.pairs]
        for limb, target in zip(*self.pairs, strict=True):
            self.shapes.addCollisionPair(pin.CollisionPair(int(limb), int(target)))
        self.data, self.results = self.model.createData(), pin.GeometryData(self.shapes)
        for request, floor in zip(self.results.collisionRequests, self.floors, strict=True):
            request.security_margin = float(floor)

    def least_gap(self, q):
        nearest = pin.computeDistances(self.model, self.data, self.shapes, self.results, q)
        return self.results.distanceResults[nearest].min_distance

    def gaps(self, q):
        self.least_gap(q)
        return np.array([result.min_distance for result in self.results.distanceResults])

    def is_hazard(self, q):
        return pin.computeCollisions(self.model, self.data, self.shapes, self.results, q, True)

    def first_hazard(self, trajectory, step=0.002):
        """The first sampled time with a gap under its floor. No joint turns more than `step` between samples."""
        times = trajectory.close_times(step)
        return next((t for t, q in zip(times, trajectory.position(times), strict=True) if self.is_hazard(q)), None)
