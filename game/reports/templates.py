"""Filling in the HTML templates of this folder. Whatever users wrote is escaped."""

import math

from jinja2 import Environment, PackageLoader, StrictUndefined

from game.language.phrases import Verbatim, language, say, translated
from game.view.wording import sentence


def rendered(template: str, **values: object) -> bytes:
    loader = PackageLoader("game.reports", ".")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {"mm": _millimetres, "seconds": _seconds, "sentence": sentence, "translated": translated}
    pages.globals |= {"say": say, "verbatim": Verbatim, "language": language}
    return pages.get_template(template).render(values).encode(errors="replace")


def _millimetres(metres: float | None) -> str:
    return f"{metres * 1000:z,.0f} mm".replace("-", "−") if metres is not None and math.isfinite(metres) else "–"


def _seconds(time: float | None) -> str:
    return "–" if time is None else f"{time:.2f} s"
