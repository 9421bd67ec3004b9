"""Replay in a headset, with a hand's ray for a mouse."""

import numpy as np
import pytest

from tests.headset.body import Body
from tests.headset.wearer import HEADSET, StandInSteamVR, Wearer
from tests.recording.test_replay_window import Supervisor


class Visitor(Wearer):
    def point_at(self, hand, world_point):
        """The screen's operator is the recorded one, so ask the headset where its own hands are."""
        ask, self.ask = self.ask, lambda text: ask(text.replace("screen.operator", f"{HEADSET}._operator()"))
        super().point_at(hand, world_point)
        self.ask = ask


@pytest.mark.xdist_group("real_time")
def test_the_timeline_is_worked_by_hand_and_no_grip_moves_an_arm(incident, display, tmp_path):
    runtime, arguments = StandInSteamVR(display), ("replay", incident.path, "--at", 1, "--runtime", "openvr")
    with Supervisor(display, tmp_path, *arguments, probe=runtime.probe) as user:
        user.xdotool("windowsize", user.window, 330, 200)
        visitor = Visitor(runtime, user, Body())
        visitor.show()
        visitor.choose("time", along=0.6)
        assert user.ask("snapshot.time") == pytest.approx(0.6 * 5.56, abs=0.05)
        visitor.wait_to_read("PHASE-TO-PHASE FAULT")
        before = user.joints()
        visitor.set(visitor.body.right, grip=1.0)
        visitor.move(visitor.body.right, (0.03, 0, 0))
        visitor.set(visitor.body.right, grip=0.0)
        assert np.array_equal(user.joints(), before)
        visitor.choose("Play")
        user.wait("snapshot.time == 5.56")
