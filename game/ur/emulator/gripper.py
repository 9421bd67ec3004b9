"""A Robotiq gripper, as its URCap's socket shows it."""

ACTIVATION = 0.3
"""Seconds."""
_NOT_ACTIVATED, _RELEASING, _RELEASED = 0x07, 0x0B, 0x0F


class Gripper:
    def __init__(self) -> None:
        self.position = 0.0
        """From 0 (open) to 255 (closed)."""
        self.obstacle: int | None = None
        """The position at which closing fingers meet something."""
        self._settings = dict.fromkeys(("ACT", "GTO", "POS", "SPE", "FOR", "ATR", "ADR", "ARD", "MOD"), 0)
        self._activated_for = 0.0

    def step(self, seconds: float) -> None:
        self._activated_for = self._activated_for + seconds if self._settings["ACT"] else 0.0
        if self._status == 3 and (self._settings["GTO"] or self._settings["ATR"]):
            reach = seconds * (60 + 1.5 * self._settings["SPE"])  # 20 to 150 mm/s over a stroke of 85 mm.
            self.position = min(max(self._goal, self.position - reach), self.position + reach)

    def answer(self, request: str, powered: bool) -> str:
        match request.split():
            case ["GET", name]:
                return f"{name} {self._readings().get(name, '?') if powered else '?'}\n"
            case ["SET", *words] if words and len(words) % 2 == 0:
                settings = dict(zip(words[::2], words[1::2], strict=True))
                if all(
                    name in self._settings and value.isdecimal() and len(value) < 9 for name, value in settings.items()
                ):
                    self._settings |= {name: min(int(value), 255) for name, value in settings.items()}
                    return "ack"
        return "?\n"

    @property
    def _status(self) -> int:
        return 0 if not self._settings["ACT"] else 1 if self._activated_for < ACTIVATION else 3

    @property
    def _wanted(self) -> int:
        settings = self._settings
        return 255 * bool(settings["ADR"] or settings["ARD"]) if settings["ATR"] else settings["POS"]

    @property
    def _goal(self) -> int:
        return self._wanted if self.obstacle is None else min(self._wanted, self.obstacle)

    def _readings(self) -> dict[str, int]:
        stopped = self.position == self._goal
        fault = _NOT_ACTIVATED if self._settings["GTO"] and not self._status else 0
        return self._settings | {
            "POS": round(self.position),
            "PRE": self._settings["POS"],
            "STA": self._status,
            "OBJ": 0 if not stopped else 3 if self._goal == self._wanted else 2,
            "FLT": (_RELEASED if stopped else _RELEASING) if self._settings["ATR"] else fault,
        }
