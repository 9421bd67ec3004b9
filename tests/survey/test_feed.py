import json
import select
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.control.commands import Confirm, MoveJoint, RunJob
from game.control.core import Core
from game.control.simulated import SimulatedArms
from game.errors import InputError
from game.safety.worksite import Worksite
from game.scenario.moving import movable_poses
from game.survey.feed import Feed
from game.survey.sightings import parse_sighting
from tests.sites import ball, make_site

FRAME = 0.05
POST = np.array([2.0, 0.0, 0.5])


class Rig:
    """A core with a feed, on a clock of our own."""

    def __init__(self, feed, site):
        self.feed, self.now = feed, 0.0
        self.core = Core(site, SimulatedArms(site.start), 0.0)
        host, port = feed.address.split(":")
        self.address = host, int(port)
        self.sender = socket.create_connection(self.address, timeout=10)
        self.sender.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        select.select([feed._listener], [], [], 10)
        self.frame()

    def frame(self, *commands, send=None):
        if send is not None:
            self.sender.sendall(send if isinstance(send, bytes) else json.dumps(send).encode() + b"\n")
            select.select([self.feed._sender], [], [], 10)
        self.now += FRAME
        return self.core.advance(self.now, [*self.feed.commands(self.now, self.core.snapshot.site), *commands])

    def see(self, xyz, *commands, part="post", frames=1):
        for _ in range(frames):
            snapshot = self.frame(*commands, send={"part": part, "xyz": list(xyz)})
        return snapshot

    def place_of(self, part):
        site = self.core.snapshot.site
        return movable_poses(site.scenario, site.state)[part][:3, 3]

    def said(self):
        return " ".join(message.text for message in self.core.snapshot.messages)


@pytest.fixture
def rig_for():
    with Feed("0") as feed:
        rigs = []
        yield lambda site: rigs.append(Rig(feed, site)) or rigs[-1]
        rigs[0].sender.close()


@pytest.fixture
def rig(rig_for):
    job = [{"name": "Swing", "arm": "left", "move": {"joints_deg": [150, -90, 90, -180, -90, 0]}, "seconds": 12}]
    return rig_for(make_site([ball("post", "earth", POST, 0.05)], job=job))


def swinging(rig):
    rig.see(POST)
    rig.see(POST, RunJob())
    assert rig.see(POST, frames=20).moving
    return rig


def test_it_listens_on_loopback_and_nothing_moves_before_it_has_data(rig):
    assert rig.address[0] == "127.0.0.1"
    rig.frame(RunJob())
    assert not rig.frame(MoveJoint(0, 0, 1.0)).moving
    assert "no vision feed yet" in rig.said().lower()


def test_the_twin_follows_and_a_motion_that_stays_clear_goes_on(rig):
    swinging(rig)
    for step in range(1, 11):
        rig.see(np.add(POST, (0.01 * step, 0, 0)))
    assert rig.see(np.add(POST, (0.1, 0, 0)), frames=4).moving
    assert rig.place_of("post") == pytest.approx(np.add(POST, (0.1, 0, 0)))


def test_a_part_that_drifts_into_the_path_stops_the_arm_short_of_it(rig):
    swinging(rig)
    site = rig.core.snapshot.site
    in_the_way = site.tip_pose(0, np.radians([140, -90, 90, -180, -90, 0]))[:3, 3]
    for xyz in np.linspace(POST, in_the_way, 40):
        rig.see(xyz)
    assert not rig.see(in_the_way, frames=40).moving
    assert rig.place_of("post") == pytest.approx(in_the_way, abs=0.003)
    assert rig.core.events == []


@pytest.mark.parametrize("send", [None, {}], ids=["silence", "the part is lost"])
def test_a_stale_feed_stops_the_arms_and_its_return_restarts_nothing(rig, send):
    swinging(rig)
    for _ in range(30):
        snapshot = rig.frame(send=send)
    assert not snapshot.moving
    assert "stale" in rig.said()
    assert not rig.see(POST, frames=30).moving
    rig.see(POST, RunJob())
    assert rig.see(POST, frames=5).moving


def test_a_reloaded_scenario_is_told_of_a_standing_fault(rig):
    site = make_site([ball("post", "earth", POST)])
    rig.core = Core(site, SimulatedArms(site.start), rig.now)
    rig.frame()
    assert not rig.frame(MoveJoint(0, 0, 1.0)).moving
    assert "no vision feed yet" in rig.said().lower()


def test_a_jump_stops_the_arms_and_is_believed_only_once_it_is_steady(rig):
    swinging(rig)
    jumped = np.add(POST, (0.3, 0, 0))
    assert not rig.see(jumped, frames=15).moving
    assert "jumped: post by 300 mm" in rig.said()
    assert rig.place_of("post") == pytest.approx(POST)
    assert not rig.see(jumped, frames=10).moving
    assert rig.place_of("post") == pytest.approx(jumped)


def test_a_targets_new_pose_gives_a_plan_that_waits_for_the_operator(rig_for):
    rig = rig_for(Worksite.load("fetch-arrester"))
    platform = rig.place_of("platform")
    rig.see(platform, part="platform")
    rig.see(platform, RunJob(), part="platform")
    while rig.see(platform, part="platform").job.done < 1:
        assert rig.now < 20
    assert rig.see(platform, part="platform", frames=10).moving
    swayed = np.add(platform, (0.02, 0, 0))
    waiting = rig.see(swayed, part="platform", frames=40)
    assert waiting.question
    assert not waiting.moving
    rig.see(swayed, Confirm(), part="platform")
    while rig.see(swayed, part="platform").job.done < 2:
        assert rig.now < 40
    assert rig.core.snapshot.site.tip_pose(1, rig.core.snapshot.q)[:3, 3] == pytest.approx(
        (0.97, -0.75, 9.325), abs=2e-3
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"part": "psot", "xyz": [2, 0, 0.5]}\n', "did you mean 'post'"),
        (b'{"part": "post", "xyz": [2, 0, 0.5], "rpy": [0, 0, 9]}\n', "did you mean 'rpy_deg'"),
        (b'{"part": "post", "xyz": [2, 0, 0.5], "rotation_vector": [0, 0, 90]}\n', "can only be degrees"),
        (b'{"part": "post", "xyz": [2, 0, NaN]}\n', "finite"),
        (b'{"part": "post", "xyz": [2, 0, 0], "xyz": [2, 0, 1]}\n', "given twice"),
        (b'{"part": "post"}\n', "needs 'part' and 'xyz'"),
        (b"GET / HTTP/1.1\r\n", "not one JSON object"),
        (b"[" * 4000 + b"\n", "not one JSON object"),
        (b" " * 5000, "longer than the limit"),
        (b"{}\n" * 2000, "limit of 1,000 lines a second"),
    ],
    ids=range(10),
)
def test_a_bad_line_is_answered_and_stops_the_arms(rig, line, cause):
    swinging(rig).frame(send=line)
    assert cause in json.loads(rig.sender.recv(9999))["error"]
    assert cause in rig.said()
    assert rig.place_of("post") == pytest.approx(POST)
    assert not [rig.frame() for _ in range(20)][-1].moving


def test_a_second_sender_is_turned_away_while_the_first_is_alive(rig):
    with socket.create_connection(swinging(rig).address, timeout=10) as second:
        select.select([rig.feed._listener], [], [], 10)
        assert rig.see(POST).moving
        assert b"another sender" in second.recv(999)


def test_the_three_ways_to_give_an_orientation_agree():
    turn = Rotation.from_euler("xyz", [10, -40, 160], degrees=True)
    forms = {"rpy_deg": [10, -40, 160], "rotation_vector": turn.as_rotvec(), "quaternion_xyzw": -turn.as_quat()}
    for key, value in forms.items():
        line = json.dumps({"part": "post", "xyz": [0, 0, 0], key: list(value)}).encode("utf-8-sig")
        assert parse_sighting(line).in_world(np.eye(4), np.eye(4))[:3, :3] == pytest.approx(turn.as_matrix())


def test_an_unusable_address_is_bad_input(rig):
    for address in ("camera", "70000", rig.feed.address):
        with pytest.raises(InputError, match="feed"):
            Feed(address)


def test_the_example_sender_is_understood():
    site = make_site([ball("post", "earth", POST)])
    with Feed("0") as feed:
        arguments = ["--port", feed.address.split(":")[1], "--part", "post", "--xyz", "2.01", "0", "0.5"]
        sender = subprocess.Popen([sys.executable, "-m", "game.survey.example_sender", *arguments])
        try:
            while not (moves := [each for each in feed.commands(time.monotonic(), site) if hasattr(each, "poses")]):
                assert sender.poll() is None
                time.sleep(0.02)
        finally:
            sender.kill()
            sender.wait()
    assert moves[0].poses["post"][:3, 3] == pytest.approx((2.01, 0, 0.5))
