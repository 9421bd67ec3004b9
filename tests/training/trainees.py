"""Scripted trainees. They see only snapshots, and use only sliders, the trigger and Stop."""

from contextlib import contextmanager

import numpy as np

from game.control import commands as ask
from game.planning.steps import plan_step
from game.training.assessment import assess_file
from game.training.modes import Ending, Mode
from game.training.session import attempt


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

    def slide_along(self, arm, motion):
        for q in motion.position(np.append(np.arange(0, motion.duration, self.frame), motion.duration)):
            for _ in range(10):
                snapshot = self.slide_to(arm, q[6 * arm : 6 * arm + 6])
                if np.abs(snapshot.q - q).max() < 0.04 or not snapshot.moving:
                    break
        self.settle()

    def pull_trigger(self, arm):
        self.next_frame(ask.PullTrigger(arm))
        return self.settle()

    def stop_in_time(self):
        self.until(lambda _: self.session.emergency)
        self.wait(self.reaction)
        self.next_frame(ask.Stop())
        self.settle()

    def do(self, *indices, as_shown=False):
        """`as_shown` goes the demonstration's way, whether or not that is clear by now."""
        for index in indices:
            start = self.sees
            step = start.site.scenario.spec.job[index]
            if step.stop:
                self.stop_in_time()
                continue
            stages = self.session.lesson.showings[index].stages if as_shown else plan_step(start.site, start.q, index)
            self.follow(start.site.scenario.arm_index(step.arm), stages)
            assert self.session.ending or index in self.settle().job.completed, (step.name, self.sees.messages)

    def follow(self, arm, stages):
        """The trigger does the work, and also swings a blade."""
        state = stages[0].site.state
        for stage in stages:
            before, state = state, stage.site.state
            if state is not before and not before.swinging:
                self.pull_trigger(arm)
            if stage.trajectory.peak(1).any() and not (state.swinging or self.session.ending):
                self.slide_along(arm, stage.trajectory)

    def do_all(self):
        self.do(*range(len(self.sees.job.steps)))
        self.until(lambda _: self.session.ending)

    def hand_in(self):
        self.session.end(Ending.HANDED_IN)


@contextmanager
def sitting(lesson, folder, mode=Mode.EXAM, name="Li Wei", **habits):
    with attempt(lesson, name, mode, folder) as session:
        yield Trainee(session, **habits)
