"""Someone in the headset, who has only a head, two hands and their buttons."""

import base64
import zlib
from contextlib import contextmanager

import numpy as np
from scipy.spatial.transform import Rotation

from tests.headset.body import FIELDS, Body
from tests.view.user import User

HEADSET = "frame.presenters[0]"
Z_UP = Rotation.from_euler("x", 90, degrees=True)
"""Turns a vector in the runtime's axes into the room's."""


class StandInSteamVR:
    """The tests' end of tests/headset/steamvr.py."""

    name, probe, launcher, shown_fields = "openvr", "tests.headset.steamvr", (), FIELDS

    def __init__(self, display):
        self.display, self.variables, self.make, self.worn = display, {"LP_NUM_THREADS": "0"}, "knuckles", True

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def send(self, body, user=None):
        poses, inputs = {"/user/head": body.head.matrix().tolist()}, {"/user/head/proximity/click": self.worn}
        for side, hand in (("left", body.left), ("right", body.right)):
            if hand.tracked:
                poses[f"/user/hand/{side}/pose/tip"] = hand.matrix().tolist()
            inputs |= {f"/user/hand/{side}/input/{name}": value for name, value in self._inputs(side, hand).items()}
        if user:
            user.ask(f"vars(steamvr).update(make={self.make!r}, poses={poses}, inputs={inputs})")

    def eyes(self, user):
        read = user.ask("[steamvr.pixels(eye) for eye in (0, 1)]")
        return [
            np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8).reshape(height, width, 4)[::-1, :, :3]
            for text, (width, height) in read
        ]

    def idle(self, user):
        pass

    def end(self, user):
        user.ask("steamvr.events.append('Quit')")

    def _inputs(self, side, hand):
        if self.make == "vive_controller":
            pad = hand.lower_button or any(hand.stick)
            own = {"trackpad/position": hand.stick, "trackpad/click": pad, "trackpad/touch": pad}
            own |= {"grip/click": hand.grip > 0.5, "application_menu/click": hand.upper_button}
        else:
            lower, upper = "xy" if (self.make, side) == ("oculus_touch", "left") else "ab"
            own = {f"{'thumbstick' if self.make == 'knuckles' else 'joystick'}/position": hand.stick}
            own |= {"grip/pull": 1, "grip/force": hand.grip} if self.make == "knuckles" else {"grip/pull": hand.grip}
            own |= {f"{lower}/click": hand.lower_button, f"{upper}/click": hand.upper_button}
        return {"trigger/pull": hand.trigger, **own}


@contextmanager
def wearing(runtime, folder, *arguments):
    body = Body()
    runtime.send(body)
    options = {"launcher": runtime.launcher, "probe": runtime.probe, "corner": (1000, 0), **runtime.variables}
    with User(runtime.display, folder, *arguments, **options) as user:
        user.xdotool("windowsize", user.window, 330, 200)  # The mirror would take most of a software renderer's time.
        runtime.idle(user)
        wearer = Wearer(runtime, user, body)
        wearer.show()
        user.wait("screen.operator")
        yield wearer


class Wearer:
    def __init__(self, runtime, user, body):
        self.runtime, self.user, self.body = runtime, user, body
        self.ask, self.wait, self.joints = user.ask, user.wait, user.joints

    def show(self, frames=3):
        """Let the runtime see the body, for this many frames."""
        self.runtime.send(self.body, self.user)
        for _ in range(frames):
            self.ask("0")

    def set(self, limb, **values):
        vars(limb).update(values)
        self.show()

    def tap(self, hand, **values):
        before = {name: getattr(hand, name) for name in values}
        self.set(hand, **values)
        self.set(hand, **before)

    def move(self, limb, by, step=0.015):
        """Move no faster than a hand can."""
        count = int(np.ceil(np.linalg.norm(by) / step))
        for _ in range(count):
            limb.at = limb.at + np.divide(by, count)
            self.show(2)

    def take_hold(self, hand, arm):
        """On a busy machine a frame can be so late that the clutch drops out, and has to be taken again."""
        while not self.ask(f"snapshot.feedback[{arm}].engaged"):
            self.set(hand, grip=0.0)
            self.set(hand, grip=1.0)

    def rest(self):
        self.user.settle(0.3)
        self.wait("not snapshot.moving")

    def eyes(self):
        self.user.settle(0.2)
        return self.runtime.eyes(self.user)

    def to_runtime(self):
        """Return the rotation that turns a vector in the world into the runtime's axes."""
        world_T_room = np.array(self.ask(f"{HEADSET}.wearer.stance.world_T_room"))
        return Z_UP.inv() * Rotation.from_matrix(world_T_room[:3, :3]).inv()

    def point_at(self, hand, world_point):
        """Turn the hand until its ray, as it is drawn, lies on a point."""
        self.show()
        world_T_hand = np.array(self.ask(f"screen.operator.world_T_hands[{int(hand is self.body.right)}]"))
        present, wanted = self.to_runtime().apply([world_T_hand[:3, 1], world_point - world_T_hand[:3, 3]])
        self.set(hand, turn=Rotation.align_vectors([wanted], [present])[0] * hand.turn)

    def choose(self, label, hand=None, along=0.5):
        """Press a button on one of the panels."""
        hand, cockpit = hand or self.body.left, f"{HEADSET}.cockpit"
        middle = f"p.point_of(s.rect.x + {along} * s.rect.width, s.rect.centre[1])"
        named = f"{label!r} in vars(s.control).values()"
        spots = f"[{middle} for p in {cockpit}.plates for s in p.layer.sheet.hotspots if {named}]"
        self.wait(spots)
        point, world_T_cockpit = self.ask(
            f"({spots} or [None])[0], {HEADSET}.wearer.stance.world_T_room @ {cockpit}.room_T_cockpit"
        )
        self.point_at(hand, (np.array(world_T_cockpit) @ [*point, 1])[:3])
        self.tap(hand, trigger=1.0)

    def wait_to_read(self, text):
        self.wait(f"{text!r} in ' '.join(read({HEADSET}.cockpit.root.get_parent()))")
