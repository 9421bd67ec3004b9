"""The option that chooses the language. It takes effect as it is parsed, so a command need only declare it."""

from typing import Annotated

import typer

from game.language.choice import Language


def _use(chosen: Language | None) -> Language | None:
    if chosen:
        from game.language.phrases import use_language

        use_language(Language(chosen))
    return chosen


LanguageOption = Annotated[
    Language | None,
    typer.Option(case_sensitive=False, callback=_use, help="English or Simplified Chinese. [default: the system's]"),
]
