"""The choice of lighting. It is apart from the engine, so that the command line can offer it at no cost."""

from enum import StrEnum


class Graphics(StrEnum):
    AUTO = "auto"
    PBR = "pbr"
    PLAIN = "plain"
