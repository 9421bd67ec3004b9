"""Runs to record, and the command line as its user meets it."""

import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import numpy as np

import game.cli
from game.control import commands as ask
from game.control.core import Core
from game.control.snapshot import Tick
from game.kinematics.frames import pose
from game.recording.recorder import recording
from game.safety.worksite import Worksite
from tests.sites import arm, bar, write_scenario

FORMAT_1 = Path(__file__).with_name("format-1.mcap")
FRAME = 0.04


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def is_refusal(self, *words):
        """One line that holds these words, and the status of bad input."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return all(word in self.err for word in words)


def liveline(*arguments):
    out, err = StringIO(), StringIO()
    with patch.object(sys, "argv", ["liveline", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            game.cli.main()
        except SystemExit as end:
            return Result(end.code or 0, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def two_wires(folder, name="left", wire="wire-a", **more):
    """Turning the base by 0.9 rad lays the forearm across phases A and B."""
    wires = [
        bar(
            each,
            phase,
            (-reach * np.cos(1.2), -reach * np.sin(1.2), 0.3),
            (-reach * np.cos(1.2), -reach * np.sin(1.2), 2),
        )
        for each, phase, reach in ((wire, "A", 0.28), ("wire-b", "B", 0.45))
    ]
    return write_scenario(folder, wires, "contact-only", [arm(name)], **more)


def head_at(time):
    return pose((1.5, time / 10, 1.0), (-0.2, 0.1, 1.6 + time / 20))


@dataclass
class Run:
    path: Path
    scenario: Path
    core: Core
    snapshots: list
    ticks: list
    commands: list


def record_incident(scenario, path, note="Too close"):
    """With the guard off, swing into both wires; then go back to the start, and move a little."""
    script = {
        2: [ask.SetGuard(False)],
        5: [ask.MoveJoint(0, 0, 0.95)],
        90: [ask.Teach()],
        95: [ask.Reset()],
        100: [ask.MoveJoint(0, 5, 0.3)],
    }
    site, snapshots, ticks, commands = Worksite.load(scenario), [], [], []
    with recording(site, path, {"trainee": "李/雷"}) as recorder:

        def observe(seen):
            recorder(seen)
            ticks.extend([seen] * (isinstance(seen, Tick) and not (ticks and ticks[-1].time == seen.time)))

        core = Core(site, observer=observe)
        for frame in range(1, 140):
            snapshots.append(core.advance(frame * FRAME, script.get(frame, ())))
            commands += [(snapshots[-1].time, command) for command in script.get(frame, ())]
            recorder.poses(head=head_at(frame * FRAME), left=None, right=head_at(-1))
            if frame == 80:
                recorder.bookmark(note)
                recorder.mark("hint", {"text": "Back out", "points": -2})
            if frame % 5 == 0:
                recorder.flush()
    return Run(path, scenario, core, snapshots, ticks, commands)


def hazard_keys(events):
    return [(event["kind"], event["arm"], event["link"], event["part"], event["permitted"]) for event in events]
