"""The game without a window."""

import json
import subprocess

import pytest

from .daemon import PATIENCE_S


class Headless:
    def __init__(self, program):
        self.program = program

    def run(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)

    def output(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def clears(self, *arguments):
        """Has the bot play, checks that it missed nothing, and returns the result."""
        result = self.output(*arguments, "--headless", "--autoplay")
        assert result["finished"]
        assert result["hits"] > 0 == result["misses"]
        return result

    def complaint(self, *arguments, status=1):
        done = self.run(*arguments)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr


@pytest.fixture
def headless(programs, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    return Headless(programs.tactus)
