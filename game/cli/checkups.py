"""The doctor's checks. Each tries the real thing, as the program itself would."""

import platform
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from enum import Enum, auto
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile

from direct.showbase.ShowBase import ShowBase
from platformdirs import user_cache_path

from game.control.gate import require_fit_for_commanding
from game.errors import InputError, LivelineError
from game.headset.choice import Backend
from game.headset.runtime import HeadsetError, start_runtime
from game.language.phrases import Verbatim, say
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario
from game.ur.endpoint import Endpoint
from game.ur.limits import Limits
from game.ur.link import COARSEST_CLOCK, Link
from game.ur.protocol import NoAnswerError
from game.view.engine import NoDisplayError, is_software, running_engine
from game.view.fonts import Font, runs
from game.view.pages import is_normal
from game.view.wording import sentence, spoken

SAMPLE = "Aé°带电作业"


class Grade(Enum):
    OK = auto()
    WARNING = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Finding:
    grade: Grade
    subject: str
    text: str
    remedy: str = ""

    def __str__(self) -> str:
        grade = {Grade.OK: say("ok"), Grade.WARNING: say("warning"), Grade.FAILED: say("FAILED")}[self.grade]
        return f"{grade:8}{self.subject}: {self.text}" + f"\n{'':8}{self.remedy}" * bool(self.remedy)


def findings(scenario: Scenario, hosts: Mapping[str, str], needs_headset: bool) -> Iterator[Finding]:
    yield _program(needs_fine_clock=needs_headset or bool(hosts))
    yield _writable(Path.cwd(), say("Recordings"), say("Start Liveline from a folder that you may write to."))
    remedy = say("Make it writable, or every start compiles afresh or fails.")
    yield _writable(user_cache_path("liveline"), say("Cache"), remedy)
    yield _fonts()
    try:
        with running_engine((320, 240)) as base:
            yield _graphics(base)
            yield from _headsets(base, needs_headset)
    except NoDisplayError as error:
        remedy = say("Start it on a desktop, with the graphics card's driver. `run`, `check` and `report` need none.")
        yield Finding(Grade.FAILED, say("Graphics"), sentence(str(error)), remedy)
        yield Finding(Grade.WARNING, say("Headset"), say("It cannot be checked without a window."))
    for name, host in hosts.items():
        yield _arm(scenario, name, host)
    if hosts:
        yield _commanding(scenario)


def _program(needs_fine_clock: bool) -> Finding:
    text = f"{version('liveline')}, Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    if (tick := time.get_clock_info("monotonic").resolution) <= COARSEST_CLOCK:
        return Finding(Grade.OK, "Liveline", text)
    remedy = say("Its clock ticks only every {tick:.0f} ms, too seldom for arms. Use Python 3.13.", tick=tick * 1000)
    return Finding(Grade.FAILED if needs_fine_clock else Grade.WARNING, "Liveline", text, remedy)


def _writable(folder: Path, subject: str, remedy: str) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        return Finding(Grade.FAILED, subject, sentence(f"{folder}: cannot be written: {error.strerror}"), remedy)
    return Finding(Grade.OK, subject, str(folder))


def _fonts() -> Finding:
    remedy = say("Install Liveline again, with its dependencies.")
    try:
        pieces = [piece for font in Font for piece in runs(SAMPLE, font)]
    except InputError as error:
        return Finding(Grade.FAILED, say("Fonts"), sentence(str(error)), remedy)
    if all(
        typesetter.has_character(letter)  # type: ignore[arg-type]
        for text, typesetter, _ in pieces
        for letter in text
    ):
        return Finding(Grade.OK, say("Fonts"), say("English and Chinese can be drawn."))
    return Finding(Grade.FAILED, say("Fonts"), say("A font is damaged."), remedy)


def _graphics(base: ShowBase) -> Finding:
    assert base.win is not None
    base.graphics_engine.render_frame()
    gsg = base.win.get_gsg()
    text, remedy = f"{gsg.driver_renderer}, OpenGL {gsg.driver_version}", say("Install the graphics card's driver.")
    if not gsg.supports_glsl:
        return Finding(Grade.FAILED, say("Graphics"), text, remedy)
    if is_software(base.win):
        slow = say("This draws in software, which is too slow for a headset. {remedy}", remedy=remedy)
        return Finding(Grade.WARNING, say("Graphics"), text, slow)
    return Finding(Grade.OK, say("Graphics"), text)


def _headsets(base: ShowBase, needed: bool) -> Iterator[Finding]:
    """One runtime is enough."""
    names, lacks = {Backend.OPENXR: "OpenXR", Backend.OPENVR: "OpenVR"}, []
    for backend, name in names.items():
        base.graphics_engine.render_frame()  # A runtime takes the OpenGL context that this leaves current.
        try:
            with closing(start_runtime([backend])) as runtime:
                width, height = runtime.eye_size
        except HeadsetError as error:
            lacks.append(str(error))
        else:
            text = say("{runtime}, {width} × {height} pixels an eye.", runtime=name, width=width, height=height)
            yield Finding(Grade.OK, say("Headset"), text)
            return
    remedy = say("To work in one, plug it in and start SteamVR, or its maker's program as the active OpenXR runtime.")
    yield Finding(Grade.FAILED if needed else Grade.WARNING, say("Headset"), " ".join(dict.fromkeys(lacks)), remedy)


def _arm(scenario: Scenario, name: str, host: str) -> Finding:
    mount, subject = scenario.arms[scenario.arm_index(name)], sentence(say("the {arm} arm", arm=name))
    try:
        with closing(Link([Endpoint(name, mount.model, host, mount.start)])) as link:
            link.open()
            link.cycle()
            (state,), rate, warnings = link.read(time.monotonic()).arms, 1 / link.period, link.warnings
    except NoAnswerError as error:
        remedy = say("Check the address and the cable. On the pendant, enable the RTDE and primary client services.")
        return Finding(Grade.FAILED, subject, sentence(str(error)), remedy)
    except LivelineError as error:
        remedy = say("Name the scenario that has this arm's model, and see that no two addresses are swapped.")
        return Finding(Grade.FAILED, subject, sentence(str(error)), remedy)
    text = say(
        "A {model} at {host}, {rate:.0f} Hz; {robot}, {safety}.",
        model=Verbatim(mount.model.name),
        host=Verbatim(host),
        rate=rate,
        robot=spoken(state.robot_mode),
        safety=spoken(state.safety_mode),
    )
    remedies = list(map(sentence, warnings))
    if not is_normal(state):
        remedies.append(say("Before commanding it, clear the stop on the pendant."))
    elif state.robot_mode != "RUNNING":
        remedies.append(say("Before commanding it, power it on and release its brakes."))
    return Finding(Grade.WARNING if remedies else Grade.OK, subject, text, " ".join(remedies))


def _commanding(scenario: Scenario) -> Finding:
    try:
        require_fit_for_commanding(Worksite(scenario), Limits())
    except LivelineError as error:
        return Finding(Grade.WARNING, say("Scenario"), say("It can only mirror the arms."), sentence(str(error)))
    return Finding(Grade.OK, say("Scenario"), say("Its rules and margin allow commanding."))
