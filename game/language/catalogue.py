"""The translations in config/translations, and finding the phrase from which a finished message was made."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from string import Formatter
from typing import NamedTuple

from game.language.choice import Language

LONGEST = 600
"""Longer text is no message of ours."""
MOST_SPLITS = 8
_NUMBER = re.compile(r"[-+]?(\d[\d,]*(\.\d+)?(e[-+]\d+)?%?|inf|nan)")
_WORD = re.compile(r"[A-Za-z]{2,}")
_MODE = re.compile(r"[A-Z_]{4,}")
"""A controller's, as it spells them."""
_LIST = re.compile(r"[^\s,]+(, [^\s,]+)+")


class Reading(NamedTuple):
    text: str
    unknown: int
    """How many English words are left in it."""


class Pattern:
    """A phrase, read backwards. A field with a format holds a number, and one with `!s` is taken as it stands."""

    def __init__(self, english: str, translation: str, is_name: bool) -> None:
        parsed = list(Formatter().parse(_key(english)))
        self._literals = [literal for literal, *_ in parsed] + [""] * (parsed[-1][1] is not None)
        self._fields = [(name, bool(spec), bool(kept)) for _, name, spec, kept in parsed if name]
        self._translation = re.sub(r"\{(\w+)[^}]*\}", r"{\1}", translation)
        self._is_name = is_name
        self.clue, self.weight = max(self._literals, key=len), len("".join(self._literals))

    def readings(self, text: str, catalogue: "Catalogue") -> Iterator[Reading]:
        if not (_key(text).startswith(self._literals[0]) and text.endswith(self._literals[-1])):
            return
        inner = text[len(self._literals[0]) : len(text) - len(self._literals[-1])]
        for _, values in zip(range(MOST_SPLITS), self._splits(inner, 0), strict=False):
            fields = {
                name: Reading(value, 0) if is_number or is_kept else catalogue.reading(value)
                for (name, is_number, is_kept), value in zip(self._fields, values, strict=True)
            }
            unknown = sum(field.unknown for field in fields.values())
            if not (unknown and self._is_name):  # Half of someone's own name must not be translated.
                yield Reading(self._translation.format(**{name: each.text for name, each in fields.items()}), unknown)

    def _splits(self, text: str, field: int) -> Iterator[tuple[str, ...]]:
        is_last, after = field == len(self._fields) - 1, self._literals[field + 1]
        for end in [len(text)] if is_last else (found.start() for found in re.finditer(re.escape(after), text)):
            if end and (not self._fields[field][1] or _NUMBER.fullmatch(text[:end])):
                rests = [()] if is_last else self._splits(text[end + len(after) :], field + 1)
                yield from ((text[:end], *rest) for rest in rests)


class Catalogue:
    def __init__(self, sections: Mapping[str, Mapping[str, str]]) -> None:
        """The sections `messages` and `names` hold what other floors put together, and so are read backwards."""
        self.entries = {_key(english): own for section in sections.values() for english, own in section.items()}
        patterns = (
            Pattern(english, own, name == "names")
            for name in ("messages", "names")
            for english, own in sections[name].items()
            if "{" in english
        )
        self._patterns = sorted(patterns, key=lambda pattern: -pattern.weight)
        self._exact = {english: own for section in sections.values() for english, own in section.items()}
        self.reading = lru_cache(maxsize=8192)(self._reading)

    def phrase(self, english: str) -> str:
        return self._exact.get(english) or self.entries.get(_key(english), english)

    def _reading(self, text: str) -> Reading:
        """Return the reading that leaves the least English."""
        if "{" not in text and (own := self.phrase(text)) is not text:
            return Reading(own, 0)
        if _MODE.fullmatch(text) and (own := self.entries.get(text.lower().replace("_", " "), "")):
            return Reading(own, 0)
        best, key = Reading(text, len(_WORD.findall(text))), _key(text)
        if not best.unknown or len(text) > LONGEST:
            return best
        if _LIST.fullmatch(text):
            items = [self.reading(item) for item in text.split(", ")]
            listed = Reading("、".join(item.text for item in items), sum(item.unknown for item in items))
            return listed if listed.unknown < best.unknown else best
        for pattern in [pattern for pattern in self._patterns if pattern.clue in key]:
            for reading in pattern.readings(text, self):
                if not reading.unknown:
                    return reading
                best = reading if reading.unknown < best.unknown else best
        return best


def sections_of(language: Language) -> dict[str, dict[str, str]]:
    import yaml  # English never needs it.

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    paths = sorted((files("game.config") / "translations" / language).iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".yaml"): yaml.load(path.read_bytes(), loader)
        for path in paths
        if path.name.endswith(".yaml")
    }


@cache
def catalogue_of(language: Language) -> Catalogue:
    return Catalogue(sections_of(language))


def _key(english: str) -> str:
    return english[:1].lower() + english[1:]
