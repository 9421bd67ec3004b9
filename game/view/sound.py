"""Beeps that quicken and rise as a gap shrinks or the tool's force grows, a thud for a mishap, and a siren."""

import io
import math
import time
import wave

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.safety.events import Kind
from game.scenario.movables import SiteState
from game.scenario.progress import dropped

RATE = 22050
SLOWEST, QUICKEST = 0.7, 0.11
"""Seconds from beep to beep."""


class Sound:
    def __init__(self, base: ShowBase) -> None:
        self._files, self._disk = VirtualFileSystem.get_global_ptr(), VirtualFileMountRamdisk()
        self._files.mount(self._disk, "/liveline-sounds", 0)
        self._beep = self._tone(base, "beep", np.full(RATE // 14, 660.0))
        self._siren = self._tone(base, "siren", np.repeat([950.0, 700.0], RATE // 4))
        self._thud = self._tone(base, "thud", np.linspace(240.0, 70.0, RATE // 3))
        self._beeped = self._sounded = -math.inf
        self._state: SiteState | None = None

    def play(self, snapshot: Snapshot, muted: bool) -> None:
        """Only an arm that is being steered beeps, so that one at rest beside its work is quiet."""
        level = max((each.alarm for each in snapshot.feedback if each.engaged), default=0.0)
        hazards, now = (*snapshot.hazards, *(event.hazard for event in snapshot.new_events)), time.monotonic()
        before, self._state = self._state, snapshot.site.state
        if muted:
            return
        if _is_mishap(before, snapshot) and self._thud.status() != AudioSound.PLAYING:
            self._thud.play()
        if snapshot.runaway or any(hazard.kind.is_fault for hazard in hazards):
            if now - self._sounded > 0.5:
                self._sounded = now
                self._siren.play()
        elif level > 0 and now - self._beeped > SLOWEST + level * (QUICKEST - SLOWEST):
            self._beeped = now
            self._beep.set_play_rate(1 + level)
            self._beep.set_volume(0.3 + 0.7 * level)
            self._beep.play()

    def close(self) -> None:
        self._beep.stop()
        self._siren.stop()
        self._thud.stop()
        self._files.unmount(self._disk)

    def _tone(self, base: ShowBase, name: str, hertz: Floats) -> AudioSound:
        """Make a sound with these pitches, one for each sample."""
        edge = np.arange(len(hertz)) / (0.005 * RATE)
        samples = np.sin(2 * np.pi * np.cumsum(hertz) / RATE) * np.minimum(np.minimum(edge, edge[::-1]), 1)
        content, path = io.BytesIO(), Filename(f"/liveline-sounds/{name}.wav")
        with wave.open(content, "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples * 14000).astype("<i2").tobytes())
        self._files.write_file(path, content.getvalue(), False)
        return base.sfxManagerList[0].get_sound(path)


def _is_mishap(before: SiteState | None, snapshot: Snapshot) -> bool:
    """Tell whether a hazard has just begun, or something has just been dropped."""
    state = snapshot.site.state
    if before and before is not state and before.places.keys() == state.places.keys() and dropped(before, state):
        return True
    return any(not (event.hazard.permitted or event.hazard.kind is Kind.LIMIT) for event in snapshot.new_events)
