"""An X11 desktop for the tests of the window: Xvfb, with xdotool for the keys and the mouse."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from .drag import drop_file

SCREEN = "1920x1200x24"


def start_xvfb():
    """Returns the process and its display's name."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with server.stdout:
        return server, f":{int(server.stdout.readline())}"


@pytest.fixture(scope="session")
def display(programs):
    server, name = start_xvfb()
    with pytest.MonkeyPatch.context() as patch:
        # Compiling shaders costs more than most tests do, so they all share one cache.
        patch.setenv("MESA_SHADER_CACHE_DIR", str(programs.folder / "shaders"))
        patch.delenv("WAYLAND_DISPLAY", raising=False)  # or the game would open on the real desktop
        leaks = Path(__file__).with_name("driver-leaks.txt")
        patch.setenv("LSAN_OPTIONS", f"suppressions={leaks}:print_suppressions=0")
        yield name
    server.terminate()
    server.wait()


class X11Desktop:
    """Acts on the window that was last attached. Keys have X's names, as in "ctrl+shift+Left"."""

    def __init__(self, display):
        self.display = display
        self.env = {"DISPLAY": display}
        self.window = None
        self._xdotool("mousemove", 1919, 1199)

    def _run(self, *command, **options):
        options = options or {"stdout": subprocess.PIPE}
        env = {**os.environ, **self.env}
        return subprocess.run(list(map(str, command)), env=env, check=True, timeout=60, **options).stdout

    def _xdotool(self, *arguments):
        return self._run("xdotool", *arguments).decode()

    def attach(self, pid):
        self.window = self._xdotool("search", "--sync", "--pid", pid, "--name", ".").split()[-1]
        self.come_back()

    def go_away(self):
        self._xdotool("windowfocus", self._xdotool("search", "--maxdepth", 0, "--name", "").split()[0])

    def come_back(self):
        self._xdotool("windowfocus", "--sync", self.window)

    def press(self, *keys):
        self._xdotool("key", *keys)

    def type(self, text):
        self._xdotool("type", "--", text)

    def point(self, x, y):
        self._xdotool("mousemove", "--window", self.window, x, y)

    def click(self):
        self._xdotool("click", 1)

    def scroll(self, notches):
        """Down the page."""
        self._xdotool("click", "--repeat", abs(notches), "--delay", 10, 5 if notches > 0 else 4)

    def copy(self, text):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._run("xclip", "-selection", "clipboard", "-loops", 1, input=text.encode(), **quiet)

    def clipboard(self):
        return self._run("xclip", "-selection", "clipboard", "-out").decode()

    def drop(self, *paths):
        drop_file(self.display, int(self.window), *paths)

    def resize(self, width, height):
        self._xdotool("windowsize", self.window, width, height)

    def set_layout(self, name):
        self._run("setxkbmap", name)

    def set_scale(self, scale):
        self._run(
            "xprop",
            "-root",
            "-f",
            "RESOURCE_MANAGER",
            "8s",
            "-set",
            "RESOURCE_MANAGER",
            f"Xft.dpi: {96 * scale}",
        )

    def pixels(self):
        """The window as it is on the display: rows of red, green and blue bytes."""
        lines = self._xdotool("getwindowgeometry", "--shell", self.window).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        command = ["ffmpeg", "-v", "error", "-f", "x11grab", "-draw_mouse", "0"]
        command += ["-video_size", "{WIDTH}x{HEIGHT}".format(**place)]
        command += ["-i", self.display + "+{X},{Y}".format(**place)]
        data = self._run(*command, "-frames:v", 1, "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
        return np.frombuffer(data, np.uint8).reshape(place["HEIGHT"], place["WIDTH"], 3)

    def close(self):
        self.set_layout("us")
        self.set_scale(1)
