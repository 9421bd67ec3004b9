"""The choice of runtime. It is apart from the runtimes, so that the command line can offer it at no cost."""

from enum import StrEnum


class Backend(StrEnum):
    OPENXR = "openxr"
    OPENVR = "openvr"
