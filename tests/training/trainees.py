"""Scripted trainees. They see only snapshots, and use only sliders, the trigger and Stop."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np

from game.control import commands as ask
from game.kinematics.trajectory import standing
from game.planning.steps import StepPlanner
from game.planning.visit import Stage, with_holds
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario, revised
from game.training.assessment import assess_file
from game.training.lesson import Lesson
from game.training.modes import Ending, Mode
from game.training.session import attempt
from tests.control.desk import follow_by_hand


class Trainee:
    """The planner only stands in for an operator's knowledge of the way."""

    def __init__(self, session, frame=0.1, reaction=0.4):
        self.session, self.frame, self.reaction, self.now = session, frame, reaction, 0.0

    @property
    def sees(self):
        return self.session.snapshot

    @property
    def result(self):
        return assess_file(self.session.recorder.path)

    def next_frame(self, *commands):
        self.now += self.frame
        return self.session.advance(self.now, commands)

    def wait(self, seconds):
        for _ in range(round(seconds / self.frame)):
            self.next_frame()
        return self.sees

    def until(self, condition, seconds=60):
        end = self.now + seconds
        while not condition(self.next_frame()):
            assert self.now < end, self.sees.messages
        return self.sees

    def settle(self):
        self.next_frame()
        return self.until(lambda snapshot: not snapshot.moving)

    def slide_to(self, arm, joints):
        return self.next_frame(*(ask.MoveJoint(arm, joint, angle) for joint, angle in enumerate(joints)))

    def pull_trigger(self, arm):
        self.next_frame(ask.PullTrigger(arm))
        return self.settle()

    def stop_in_time(self):
        self.until(lambda _: self.session.emergency)
        self.wait(self.reaction)
        self.next_frame(ask.Stop())
        self.settle()

    def do(self, *indices, believing=None):
        """`believing` is a state that the trainee takes the site to be in."""
        for index in indices:
            start = self.sees
            step = start.site.scenario.spec.job[index]
            if step.stop:
                self.stop_in_time()
                continue
            arm = start.site.scenario.arm_index(step.arm)
            planner = StepPlanner(with_holds(start.site, believing or start.site.state), start.q, arm, 0)
            planner.do(step)
            follow_by_hand(self, arm, [*planner.stages, Stage(planner.site, standing(planner.q))])
            assert self.session.ending or index in self.settle().job.completed, (step.name, self.sees.messages)

    def do_all(self):
        self.do(*range(len(self.sees.job.steps)))
        self.until(lambda _: self.session.ending)

    def hand_in(self):
        self.session.end(Ending.HANDED_IN)


@contextmanager
def sitting(lesson, folder, mode=Mode.EXAM, name="New Hire", **habits):
    with attempt(lesson, name, mode, folder) as session:
        yield Trainee(session, **habits)


def shortened(name, steps):
    """A shipped job with only some of its steps."""
    scenario = load_scenario(name)
    return Lesson(Worksite(revised(scenario, job=tuple(scenario.spec.job[index] for index in steps))))


WIRES = Path(__file__).with_name("wires.yaml")


def bridge(trainee):
    """In wires.yaml, lay each arm on its wire."""
    for arm in (0, 1):
        trainee.slide_to(arm, np.radians([0, -66]))
        trainee.settle()
