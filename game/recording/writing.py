"""Turning what the core reports into chunks, each of which can be read without any other."""

from collections.abc import Mapping
from io import BufferedWriter

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Exchange, Snapshot, Tick
from game.recording.bundle import attachments_of, site_text
from game.recording.mcap_writer import attach, start_writing
from game.recording.overview import Mark, MarkKind, Overview, event_text
from game.recording.plain import as_json, hints_of
from game.recording.ros import NANOSECONDS, Layout, packed_text, pose_numbers
from game.recording.topics import HEADING, OVERVIEW, POSE, TRACKED, Channel, Heading, RowLayout
from game.safety.events import Event
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario

MOST_ROWS = 256
MEASURED = ("time", "site", "q", "arms", "hazards", "new_events", "nearest", "tightest")
"""The fields of a snapshot that replay takes from the ticks, or measures again. All others are stored as its state."""


class Scribe:
    """Everything but a tick is stamped with the time of the last tick."""

    def __init__(self, file: BufferedWriter, heading: Heading) -> None:
        self._started, self._layout = heading.started_ns, RowLayout(heading.arms)
        self._writer = start_writing(file, self._layout)
        self._attached: set[str] = set()
        self._attach({HEADING: as_json(heading).encode()})
        self._overview = Overview()
        self._time = 0.0
        self._times: list[float] = []
        self._rows: list[Floats] = []
        """The first is the last one of the chunk before."""
        self._sites: list[tuple[float, str]] = []
        self._messages: list[tuple[Channel, float, bytes]] = []
        self._events: dict[int, Event] = {}
        self._poses: dict[str, list[tuple[float, Floats]]] = {name: [] for name in TRACKED}
        self._tracked: dict[str, bool] = {}
        self._state: dict[str, str] = {}
        self._opening_state = ""
        self._snapshot: Snapshot | None = None
        self._site: Worksite | None = None
        self._scenario: tuple[Scenario | None, str] = None, ""
        self._link: list[tuple[str, str, bool]] = []

    def tick(self, tick: Tick) -> None:
        if tick.site is not self._site:
            self._change_site(tick.site)
        if tick.jumped:
            self.mark(MarkKind.JUMP, {})
        if self._rows and tick.time <= self._time:
            return
        if len(self._rows) > MOST_ROWS:
            self.flush()
        arms, self._time = tick.reading.arms, tick.time
        parts = [*(a.q for a in arms), *(a.qd for a in arms), tick.setpoint, *(a.force for a in arms)]
        self._times.append(tick.time)
        self._rows.append(np.concatenate([*parts, [arm.age for arm in arms]]))
        if (link := [(arm.robot_mode, arm.safety_mode, arm.stale) for arm in arms]) != self._link:
            self._link = link
            modes = [{"robot_mode": robot, "safety_mode": safety, "stale": stale} for robot, safety, stale in link]
            self._change_state({"arms": as_json(modes)})
            self.mark(MarkKind.LINK, {"arms": modes})

    def exchange(self, exchange: Exchange) -> None:
        now, before = exchange.snapshot, self._snapshot
        if exchange.commands:
            self._say(Channel.COMMANDS, as_json(exchange.commands))
        values = ((name, getattr(now, name)) for name in hints_of(Snapshot) if name not in MEASURED)
        texts = {name: as_json(value) for name, value in values if not before or value is not getattr(before, name)}
        self._change_state({name: text for name, text in texts.items() if text != self._state.get(name)})
        self._snapshot = now
        if not before or (now.job.done, now.job.running) != (before.job.done, before.job.running):
            self.mark(MarkKind.JOB, {"done": now.job.done, "running": now.job.running})
        if now.pen != (before.pen if before else None):
            # It changed at some time since the last snapshot. A stroke holds only what was surely drawn.
            self.mark(MarkKind.PEN, {"arm": now.pen}, before.time if before and now.pen is None else None)
        told = {message.text for message in before.messages[-1:]} if before else set()
        for message in now.messages:
            if not before or (message not in before.messages and message.text not in told):
                self.mark(MarkKind.MESSAGE, {"text": message.text, "refusal": message.refusal}, message.time)

    def events(self, changed: Mapping[int, Event]) -> None:
        self._events.update(changed)

    def poses(self, poses: Mapping[str, Floats | None]) -> None:
        for name, pose in poses.items():
            self._tracked[name] = pose is not None
            if pose is not None:
                self._poses[name].append((self._time, pose))

    def mark(self, kind: str, data: Mapping[str, object], time: float | None = None) -> None:
        text = as_json(Mark(self._time if time is None else time, kind, data))
        self._overview.add_mark(text)
        self._say(Channel.MARKS, text)

    def flush(self) -> None:
        """Write a chunk, if there is anything new."""
        for index, event in self._events.items():
            text = event_text(index, event)
            self._overview.add_event(text)
            self._say(Channel.EVENTS, text)
        self._events.clear()
        if not self._rows or (len(self._rows) == len(self._sites) == 1 and not self._messages):
            return
        new = slice(1 if self._opening_state else 0, None)
        times, rows = np.array(self._times[new]), np.array(self._rows)[new]
        keyframe = as_json({"ticks": len(rows), "row": self._rows[0]})
        self._write(Channel.KEYFRAME, self._times[0], packed_text(keyframe))
        for time, text in self._sites:
            self._write(Channel.SITE, max(time, self._times[0]), packed_text(text))
        for channel, series in self._layout.series.items():
            if len(rows) and (not series.optional or rows[:, series.columns].any()):
                self._write_series(channel, series.layout, times, rows[:, series.columns])
        if self._opening_state:
            self._write(Channel.STATE, self._times[0], packed_text(self._opening_state))
        for each in self._messages:
            self._write(*each)
        for name, poses in self._poses.items():
            if poses:
                times, matrices = map(np.array, zip(*poses, strict=True))
                self._write_series(TRACKED[name], POSE, times, pose_numbers(matrices))
        self._writer.flush()  # type: ignore[no-untyped-call]
        self._begin_chunk()

    def finish(self) -> None:
        self.flush()
        self._attach({OVERVIEW: self._overview.stored()})
        self._writer.finish()  # type: ignore[no-untyped-call]

    def _begin_chunk(self) -> None:
        self._times, self._rows, self._sites, self._messages = self._times[-1:], self._rows[-1:], self._sites[-1:], []
        self._opening_state = _joined(self._state)
        for name, poses in self._poses.items():
            poses[:] = [(self._time, poses[-1][1])] if self._tracked.get(name) else []

    def _change_site(self, site: Worksite) -> None:
        if site.scenario is not self._scenario[0]:
            name, attachments = attachments_of(site.scenario)
            self._attach(attachments)
            self._scenario = site.scenario, name
        self._site = site
        self._sites.append((self._time, site_text(site, self._scenario[1])))

    def _change_state(self, texts: Mapping[str, str]) -> None:
        if texts:
            self._state.update(texts)
            self._say(Channel.STATE, _joined(texts))

    def _say(self, channel: Channel, text: str) -> None:
        self._messages.append((channel, self._time, packed_text(text)))

    def _write_series(self, channel: int, layout: Layout, times: Floats, values: Floats) -> None:
        stamps, add = self._started + np.rint(times * NANOSECONDS).astype(np.int64), self._writer.add_message
        for stamp, message in zip(stamps.tolist(), layout.packed(stamps, values), strict=True):
            add(channel, stamp, message, stamp)

    def _write(self, channel: Channel, time: float, message: bytes) -> None:
        stamp = self._started + round(time * NANOSECONDS)
        self._writer.add_message(channel, stamp, message, stamp)

    def _attach(self, attachments: Mapping[str, bytes]) -> None:
        for name, content in attachments.items():
            if name not in self._attached:
                self._attached.add(name)
                attach(self._writer, self._started, name, content)


def _joined(texts: Mapping[str, str]) -> str:
    return "{" + ",".join(f'"{name}":{text}' for name, text in texts.items()) + "}"
