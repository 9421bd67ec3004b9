"""The languages, and which of them the system asks for."""

import locale
import os
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    CHINESE = "zh"

    @property
    def own_name(self) -> str:
        return {Language.ENGLISH: "English", Language.CHINESE: "中文"}[self]


def system_language() -> Language:
    """Windows sets none of these variables, and names its locale in words: `Chinese (Simplified)_China`."""
    asked = (os.environ.get(name) for name in ("LIVELINE_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, asked), None) or locale.setlocale(locale.LC_CTYPE)
    return Language.CHINESE if name.lower().startswith(("zh", "chinese")) else Language.ENGLISH
