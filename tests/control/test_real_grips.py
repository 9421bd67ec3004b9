"""A real gripper has the last word on what it holds, unless the operator has seen otherwise."""

import pytest

from game.cli.emulate import PART
from game.control import commands as ask
from game.control.snapshot import Control
from game.scenario.movables import Seated
from game.ur.protocol import Ports
from tests.control.desk import Operator
from tests.control.test_job_by_hand import bench  # noqa: F401

UP = ask.Jog(0, ask.JogFrame.WORLD, (0, 0, 1, 0, 0, 0))


@pytest.fixture
def operator(bench):  # noqa: F811
    operator = Operator(bench)
    operator.parts_as_in_the_twin = False
    return operator


@pytest.fixture
def gripper(operator):
    return operator.rig.controllers[0].gripper


def question(operator):
    return operator.until(lambda snapshot: snapshot.question, 60).question


def test_a_grip_on_nothing_is_not_held_and_is_tried_again_when_the_job_goes_on(operator, gripper):
    operator.in_control().send(ask.RunJob())
    assert "the left arm holds unit, although its gripper feels nothing" in question(operator)
    assert operator.stays() and operator.core.snapshot.site.state.places["unit"] == Seated("first")
    operator.send(ask.Cancel())
    assert not operator.run(1).question and operator.core.snapshot.control is Control.READY
    operator.in_control().send(ask.SetGripper(0, 1.0))
    operator.run(2)
    gripper.obstacle = PART
    operator.send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.site.state.held_by(0), 10)
    assert gripper.position == PART
    assert operator.settle().job.done == 2 and not operator.unpermitted


def test_the_operator_can_vouch_for_a_thing_that_is_too_thin_to_be_felt(operator):
    operator.in_control().send(ask.RunJob())
    question(operator)
    operator.send(ask.Confirm())
    assert not operator.until(lambda snapshot: snapshot.question or snapshot.job.done == 2).question


def test_a_load_that_slips_out_stops_the_arms(operator, gripper):
    gripper.obstacle = PART
    operator.in_control().send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.job.done == 1)
    assert operator.run(0.6).arms[0].qd.any()
    gripper.obstacle = None
    assert "holds unit" in operator.run(1).question
    assert operator.stays(UP) and "disagree" in operator.core.job_failure
    operator.send(ask.RunJob())
    assert operator.stays()


def test_fingers_that_were_left_holding_something_are_neither_opened_nor_moved_unasked(operator, gripper):
    gripper.obstacle = PART
    gripper.answer("SET ACT 1 GTO 1 POS 255 SPE 255", powered=True)
    assert operator.run(2).openings == (0.0,)
    operator.in_control().send(ask.RunJob())
    assert "fingers are empty, although its gripper feels something" in question(operator)
    assert operator.stays() and gripper.position == PART
    operator.send(ask.Confirm())
    assert operator.settle().job.done == 2


def test_fingers_that_are_opened_from_the_pendant_are_noticed(operator, gripper):
    gripper.obstacle = PART
    operator.in_control().send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.job.done == 1)
    operator.send(ask.Stop())
    gripper.answer("SET POS 0", powered=True)
    operator.run(3)
    operator.in_control().send(ask.RunJob())
    assert "holds unit" in question(operator) and operator.stays()


def test_an_arm_with_no_gripper_is_commanded_all_the_same(operator):
    connect = operator.rig.network.connect
    operator.rig.network.connect = lambda host, port: connect(host, 0 if port == Ports().gripper else port)
    operator.rig.cables[0].cut = True
    operator.run(0.2)
    operator.rig.cables[0].cut = False
    operator.run(2)
    assert not operator.in_control().stays(UP) and not operator.core.snapshot.question
