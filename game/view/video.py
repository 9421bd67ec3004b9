"""A real camera's picture: from a device, a file or an RTSP address, read on a thread of its own."""

import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from game.errors import InputError

if TYPE_CHECKING:
    from av.container import InputContainer

WIDEST = 960
"""A larger picture is scaled down, to keep it out of the frame's time."""
PATIENCE, RETRY = 5.0, 1.0


@dataclass(frozen=True, eq=False)
class Picture:
    width: int
    height: int
    bgra: bytes
    """Top row first."""
    arrived: float
    """On the clock `time.monotonic`."""


class Camera:
    """`picture` is always the newest. A live source that fails is tried again; a file plays once, at its own pace."""

    def __init__(self, source: str) -> None:
        self.name = re.sub(r"(?<=://).*@", "", source).partition("?")[0]
        """The source, without the password that it may hold."""
        self.picture: Picture | None = None
        self._source, self._closing = source, threading.Event()
        # DirectShow names its devices `video=NAME`.
        self._format = "dshow" if source.startswith("video=") else "v4l2" if _is_device(source) else None
        self.is_live = self._format is not None or "://" in source
        threading.Thread(target=self._read, args=[self._open()], name="camera", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def _open(self) -> "InputContainer":
        import av

        options = {"rtsp_transport": "tcp", "flags": "low_delay", "analyzeduration": "200000"} if self.is_live else {}
        source = self._source if self.is_live else str(Path(self._source).absolute())
        try:
            container = av.open(source, format=self._format, options=options, timeout=PATIENCE)
        except (av.FFmpegError, ValueError) as error:
            cause = "it does not answer" if isinstance(error, av.ExitError) else getattr(error, "strerror", error)
            raise InputError(f"{self.name}: the camera cannot be read: {cause}") from None
        if not container.streams.video:
            container.close()
            raise InputError(f"{self.name}: holds no video")
        return container

    def _read(self, first: "InputContainer | None") -> None:
        import av

        while not self._closing.is_set():
            try:
                with first or self._open() as container:
                    for picture in self._pictures(container):
                        self.picture = picture
                        if self._closing.is_set():
                            return
            except (av.FFmpegError, InputError):
                pass  # The picture's age shows it.
            first = None
            if not self.is_live or self._closing.wait(RETRY):
                return

    def _pictures(self, container: "InputContainer") -> Iterator[Picture]:
        origin: float | None = None
        for frame in container.decode(video=0):
            now, stamp = time.monotonic(), frame.time or 0.0
            origin = now - stamp if origin is None else origin
            if self.is_live:
                # No picture comes before it is taken. One that comes later than the promptest was held up by that much.
                origin = min(origin + 1e-5, now - stamp) if frame.time is not None else now
            else:
                self._closing.wait(origin + stamp - now)
            shrink = max(frame.width / WIDEST, 1)
            pixels = frame.to_ndarray(format="bgra", width=int(frame.width / shrink), height=int(frame.height / shrink))
            yield Picture(pixels.shape[1], pixels.shape[0], pixels.tobytes(), min(origin + stamp, time.monotonic()))


def _is_device(source: str) -> bool:
    return Path(source).is_char_device()
