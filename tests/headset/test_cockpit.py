from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from panda3d.core import LPoint3f, NodePath

from game.control.core import Core
from game.headset.cockpit import Cockpit
from game.kinematics.frames import pose
from game.safety.events import Event, Hazard, Kind
from game.safety.worksite import Worksite
from game.view.actions import Page
from game.view.layers import Painter
from game.view.panels import Notice, Panel
from game.view.screen import Screen
from game.view.theme import Tone
from game.view.wording import say

ALARM = Notice("The left arm bridges phase A and phase B. " * 2, Tone.DANGER, say("PHASE-TO-PHASE FAULT"))


def hides(alarms, room, point):
    """Ask the scene graph whether the line from the room's origin to a point passes through an alarm."""
    eye, far = (alarms.node.get_relative_point(room, at) for at in (LPoint3f(0), LPoint3f(*point)))
    x, _, z = eye + (far - eye) * (eye.y / (eye.y - far.y))
    return far.y > eye.y and any(rect.holds(x, -z) for rect in alarms.layer.sheet.covered)


@pytest.mark.parametrize("count", [1, 2])
def test_alarms_stay_in_sight_and_never_cover_the_tabs(count):
    snapshot, room, painter = Core(Worksite.load("arrester")).snapshot, NodePath("room"), Painter()
    cockpit, board = Cockpit(room, painter), Screen(snapshot).dashboard(snapshot, [])
    cockpit.draw(replace(board, alarms=(ALARM,) * count), Panel(()), Panel(()), False, None, False)
    painter.paint()
    tabs = [
        plate.point_of(x, y)
        for plate in cockpit.plates
        for rect, control in ((spot.rect, spot.control) for spot in plate.layer.sheet.hotspots)
        if isinstance(control.action, Page)
        for x, y in product((rect.x, rect.centre[0], rect.right), (rect.y, rect.bottom))
    ]
    assert len(tabs) == 4 * 6
    nodding = np.r_[-40:30:1.5, 30:-40:-1.5]
    for left, roll, up in product((0, 15, 30, 50, 70), (0, 12), nodding):
        head = pose(rpy=np.radians([0, 0, left])) @ pose(rpy=np.radians([up, roll, 0]))
        cockpit.follow(head)
        cockpit.keep_alarms_off_tabs(head)
        assert not any(hides(cockpit.alarms, room, tab) for tab in tabs), (left, roll, up)
        ahead = np.array(room.get_relative_point(cockpit.alarms.node, (0, 0, -20))) @ head[:3, :3]
        assert abs(np.degrees(np.arctan2(ahead[2], ahead[1]))) < 30


@pytest.mark.parametrize("cause", ["fault", "controller", "stale"])
def test_an_alarm_is_shown_in_its_own_frame_while_other_panels_wait_their_turn(cause):
    calm = Core(Worksite.load("arrester")).snapshot
    screen, fault = Screen(calm), Hazard(Kind.PHASE_FAULT, "left", "forearm", "wire", 0.0, 0.02, "it bridges A and B")
    screen.painter.one_a_frame, cockpit = True, Cockpit(NodePath("room"), screen.painter)
    changes = {
        "fault": {"new_events": (Event(0.0, fault),)},
        "controller": {"arms": (replace(calm.arms[0], safety_mode="PROTECTIVE_STOP"), calm.arms[1])},
        "stale": {"arms": (replace(calm.arms[0], stale=True), calm.arms[1])},
    }
    for snapshot in (calm, replace(calm, **changes[cause])):
        scene = SimpleNamespace(snapshot=snapshot, hazards=[event.hazard for event in snapshot.new_events])
        cockpit.draw(screen.board(scene), Panel(()), Panel(()), False, None, False)
        screen.painter.paint()
        assert screen.painter.waiting
        assert bool(cockpit.alarms.layer.sheet.covered) == (snapshot is not calm)
