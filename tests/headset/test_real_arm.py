"""A whole piece of work from inside the headset: Monado, the real program, TCP, and an emulated controller."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.scenario.loading import load_scenario
from tests.headset.monado import Monado
from tests.headset.wearer import wearing
from tests.ur.processes import LIVELINE

STAND = Path(__file__).with_name("stand.yaml")
HOST = "127.0.0.2"
"""In the runtime's own network."""


def hold_the_arm(wearer):
    """Take control and grip, as often as it takes: a frame that a busy machine delays stops a real arm."""
    hand = wearer.body.right
    while not wearer.ask("snapshot.feedback[0].engaged"):
        wearer.set(hand, grip=0.0)
        if wearer.ask("snapshot.question"):
            wearer.choose("Confirm")
        elif wearer.ask("snapshot.control.name") == "READY":
            wearer.choose("Take control")
            wearer.user.settle(0.3)
        else:
            wearer.set(hand, grip=1.0)


def carry_towards(wearer, goal):
    """Move the hand as far as the tool is from a pose, and wait for the arm."""
    hold_the_arm(wearer)
    hand, tip = wearer.body.right, np.array(wearer.ask("snapshot.site.tip_pose(0, snapshot.q)"))
    to_runtime, steps = wearer.to_runtime(), 10
    shift = to_runtime.apply(goal[:3, 3] - tip[:3, 3])
    turn = to_runtime.apply(Rotation.from_matrix(goal[:3, :3] @ tip[:3, :3].T).as_rotvec())
    for _ in range(steps):
        hand.at, hand.turn = hand.at + shift / steps, Rotation.from_rotvec(turn / steps) * hand.turn
        wearer.show(2)
    wearer.rest()


@pytest.mark.xdist_group("real_time")
def test_an_arrester_is_picked_up_with_only_head_hands_and_buttons(display, tmp_path):
    start = ",".join(map(str, load_scenario(STAND).start))
    with Monado(display, percent=12) as runtime:
        command = [*runtime.inside, *LIVELINE, "emulate", "--host", HOST, "--start", start]
        assert runtime.run(*command, stdout=subprocess.PIPE).stdout.readline() == b"ready\n"
        with wearing(runtime, tmp_path, "connect", STAND, "--arm", f"right={HOST}", "--command", "--headset") as wearer:
            wearer.set(wearer.body.head, turn=Rotation.from_euler("x", -0.4))
            mark = np.array(wearer.ask("snapshot.task.mark"))
            assert not wearer.ask("snapshot.task.ready")
            while not wearer.ask("snapshot.site.state.held_by(0)"):
                carry_towards(wearer, mark)
                wearer.tap(wearer.body.right, trigger=1.0)
                wearer.wait("snapshot.question or not snapshot.moving")
                if wearer.ask("snapshot.question"):
                    hold_the_arm(wearer)
            mark[2, 3] += 0.08
            while wearer.ask("snapshot.site.tip_pose(0, snapshot.q)[2, 3]") < mark[2, 3] - 0.005:
                carry_towards(wearer, mark)
            assert wearer.ask("snapshot.site.state.held_by(0)") == "arrester"
            assert wearer.ask("snapshot.arms[0].robot_mode") == "RUNNING"
            assert wearer.ask("[str(e) for e in frame._source.core.events if not e.hazard.permitted]") == []
