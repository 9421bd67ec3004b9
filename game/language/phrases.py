"""Wording things in the reader's language."""

from game.language.catalogue import catalogue_of
from game.language.choice import Language, system_language

_language = system_language()


class Verbatim(str):
    """A person's name, a path, or other text that is never translated."""


def language() -> Language:
    return _language


def use_language(chosen: Language) -> None:
    global _language
    _language = chosen


def say(phrase: str, /, **values: object) -> str:
    """Fill in a phrase. All of our words on the screen come through here, as whole and literal phrases.

    Values that are text or errors are translated too.
    """
    if _language is Language.ENGLISH:
        return phrase.format(**values)
    for name, value in values.items():
        if isinstance(value, str | Exception):
            values[name] = translated(value if isinstance(value, str) else str(value))
    return catalogue_of(_language).phrase(phrase).format(**values)


def translated(text: str) -> str:
    """Translate finished English: a message of the core, a name, a scenario's words. What is unknown stays as it is."""
    if _language is Language.ENGLISH or isinstance(text, Verbatim):
        return text
    return catalogue_of(_language).reading(text).text
