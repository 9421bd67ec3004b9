import os
import shutil
import subprocess

import pytest

from tests.conftest import missing


@pytest.fixture(scope="module")
def display():
    """An X server of the tests' own, on a free display."""
    if not shutil.which("Xvfb"):
        missing("Xvfb is not installed")
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    try:
        with os.fdopen(reader) as announcement:
            number = announcement.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
    finally:
        server.terminate()
        server.wait()
