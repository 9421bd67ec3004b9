"""Operators for tests: one with simulated arms, one with emulated controllers, and the hands of either."""

import numpy as np

from game.cli.emulate import PART
from game.control import commands as ask
from game.control.core import Core
from game.control.snapshot import Control, Tick
from game.kinematics.frames import rotation_matrix, rotation_vector
from game.planning.steps import plan_step
from tests.ur.rig import Rig


class Desk:
    """Runs frames on a clock of its own."""

    def __init__(self, site, frame=0.02, arms=None, **options):
        self.frame, self.ticks = frame, []
        self.core = Core(site, arms, self.now, observer=self._note, **options)

    now = 0.0

    def _note(self, seen):
        if isinstance(seen, Tick):
            self.ticks.append(seen)

    def wait(self, seconds):
        self.now += seconds

    def send(self, *commands):
        return self.core.advance(self.now, commands)

    def next_frame(self, *commands):
        self.wait(self.frame)
        return self.send(*commands)

    def run(self, seconds, *held):
        for _ in range(max(round(seconds / self.frame), 1)):
            self.next_frame(*held)
        return self.core.snapshot

    def until(self, condition, seconds=1000):
        end = self.now + seconds
        while not condition(self.next_frame()):
            assert self.now < end, self.core.snapshot.messages
        return self.core.snapshot

    def settle(self):
        self.run(0.1)
        return self.until(lambda snapshot: not (snapshot.moving or snapshot.job.running))

    def tip(self, arm=0):
        return self.core.snapshot.site.tip_pose(arm, self.core.snapshot.q)

    @property
    def said(self):
        return self.core.snapshot.messages[-1].text

    @property
    def unpermitted(self):
        return [str(event) for event in self.core.events if not event.hazard.permitted]


class Operator(Desk):
    """The core, the gate, the link and the shipped program together, in simulated time."""

    def __init__(self, site, commanding=True, frame=0.04, start=None, **options):
        start = site.start if start is None else start
        self.rig = Rig([mount.model.name for mount in site.arms], start, commanding=commanding).opened()
        self.parts_as_in_the_twin = True
        super().__init__(site, frame, self.rig.link, **options)

    @property
    def now(self):
        return self.rig.now

    def wait(self, seconds):
        if self.parts_as_in_the_twin:
            site = self.core.snapshot.site
            for arm, controller in enumerate(self.rig.controllers):
                at_a_part = site.state.held_by(arm) or any(permit.arm == arm for permit in site.permits)
                controller.gripper.obstacle = PART if at_a_part else None
        self.rig.run(seconds, core=False)

    def in_control(self):
        if self.send(ask.TakeControl()).question:
            self.send(ask.Confirm())
        self.until(lambda snapshot: snapshot.control is Control.IN_CONTROL, 5)
        return self

    def stays(self, *held):
        before = self.rig.q
        self.run(1, *held)
        return np.abs(self.rig.q - before).max() < 1e-5


class Hand:
    """A tracked controller in a room. It begins with the clutch open."""

    def __init__(self, desk, arm=0, **settings):
        self.desk, self.arm, self.settings = desk, arm, settings
        self.pose, self.clutch = np.eye(4), False
        self.pose[:3, 3] = 0.2, 0.3, 1.2
        self.hold(0)

    def command(self):
        return ask.MoveHand(self.arm, self.pose.copy(), self.clutch, **self.settings)

    def hold(self, seconds, *commands):
        self.desk.next_frame(self.command(), *commands)
        return self.desk.run(seconds, self.command()) if seconds else self.desk.core.snapshot

    def squeeze(self):
        self.clutch = False
        self.hold(0)
        self.clutch = True
        self.hold(0)
        return self

    def move(self, seconds, shift=(0, 0, 0), turn=(0, 0, 0)):
        """Go steadily by a shift and a rotation vector. Returns each frame's snapshot."""
        count, snapshots = max(round(seconds / self.desk.frame), 1), []
        step = rotation_matrix(np.divide(turn, count))
        for _ in range(count):
            self.pose[:3, 3] += np.divide(shift, count)
            self.pose[:3, :3] = step @ self.pose[:3, :3]
            snapshots.append(self.hold(0))
        return snapshots

    def carry(self, world_T_tip, speed=0.15):
        """Take hold, and move as far as the tool is from a pose."""
        self.squeeze()
        tip = self.desk.tip(self.arm)
        shift, turn = (world_T_tip - tip)[:3, 3], rotation_vector(world_T_tip[:3, :3] @ tip[:3, :3].T)
        return self.move(max(np.linalg.norm(shift), 0.3 * np.linalg.norm(turn)) / speed, shift, turn)[-1]


def slide_along(desk, arm, motion):
    for q in motion.position(np.append(np.arange(0, motion.duration, desk.frame), motion.duration)):
        for _ in range(10):
            snapshot = desk.next_frame(*(ask.MoveJoint(arm, joint, q[6 * arm + joint]) for joint in range(6)))
            if np.abs(snapshot.q - q).max() < 0.04 or not snapshot.moving:
                break
    desk.settle()


def do_by_hand(desk, index):
    """Do a step with sliders and the trigger. The planner only stands in for the operator's knowledge of the way."""
    site, q = desk.core.snapshot.site, desk.core.snapshot.q
    return follow_by_hand(desk, site.scenario.arm_index(site.scenario.spec.job[index].arm), plan_step(site, q, index))


def follow_by_hand(desk, arm, stages):
    state = stages[0].site.state if len(stages) > 1 else None
    for stage in stages:
        if stage.site.state.swinging:  # The trigger makes the stroke.
            continue
        if stage.site.state is not state:
            state = stage.site.state
            desk.next_frame(ask.PullTrigger(arm))
            desk.settle()
        if stage.trajectory.peak(1).any():
            slide_along(desk, arm, stage.trajectory)
    return desk.settle()
