"""The real game in a real window, on X11, or with WINDOW_SYSTEM=wayland, on Wayland.

    def test_something(start_game, tmp_path):
        game = start_game("--server", daemon.address_file, settings={"game.mode": "road"})
        game.type("night")
        game.choose("Night Drive")   # by Tab and Enter; game.click and game.pad_choose use the other devices
        game.wait_screen("song")

Nothing sleeps. With log.level=debug the game logs its screen, the name and place of each widget, and the
messages it shows, and every call here waits on those lines. The game must end cleanly after the test, which
under the sanitisers includes leaking nothing.
"""

import json
import os
import subprocess
import threading
from dataclasses import dataclass

import pytest

from .wayland import WaylandDesktop
from .x11 import X11Desktop

PATIENCE_S = 120
ON_WAYLAND = os.environ.get("WINDOW_SYSTEM") == "wayland"
CHEAP = {"video.quality": "low", "video.width": 480, "video.height": 270, "video.fps_limit": 15}
SEASONED = {
    "game.calibration_offered": True,
    "game.tunnel_taught": True,
    "game.road_taught": True,
    "friends.ask_to_join": False,
}


@dataclass
class Widget:
    name: str
    x: int
    y: int
    width: int
    height: int
    state: str  # focused, plain, or pointer for one that never takes the focus
    seen: bool  # not scrolled out of view


class Game:
    def __init__(self, command, desktop, folder, env=None):
        pad_path = folder / "gamepad"
        os.mkfifo(pad_path)
        self._pad = os.open(pad_path, os.O_RDWR)
        self._pad_plugged = False
        self.desktop = desktop  # for input that no menu answers, such as the controls of a run
        env = {**os.environ, **desktop.env, "TACTUS_TEST_GAMEPAD": str(pad_path), **(env or {})}
        self.log = []  # every line of stderr, as a dict with at least "message"
        self.shown = []  # messages that the player was shown
        self.screen = None
        self.widgets = None  # None while the layout is changing
        self._inputs = 0
        self._ended = False
        self._changed = threading.Condition()
        self.process = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, errors="replace")
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def attach(self):
        self.wait(lambda: self.widgets is not None, "the first screen")
        self.desktop.attach(self.process.pid)

    def _read(self):
        widgets = []
        for line in self.process.stderr:
            entry = json.loads(line) if line.startswith('{"time"') else {"message": line.rstrip()}
            with self._changed:
                self._note(entry, widgets)
                self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _note(self, entry, widgets):
        kind = entry["message"]
        if kind == "widget":
            box = map(int, entry["pixels"].split())
            widgets.append(Widget(entry["name"], *box, entry["state"], entry["seen"] == "yes"))
            return
        self.log.append(entry)
        if kind == "layout":
            self.widgets = widgets.copy()
            widgets.clear()
        elif kind == "screen":
            self.screen, self.widgets = entry["name"], None
        elif kind == "input":
            self._inputs, self.widgets = self._inputs + 1, None
        elif kind == "shown":
            self.shown.append(entry["text"])

    def wait(self, condition, what):
        """Returns the first true value of condition(), which is tried after each line of the log."""
        with self._changed:
            self._changed.wait_for(lambda: condition() or self._ended, PATIENCE_S)
            value = condition()
            names = [widget.name for widget in self.widgets or []]
            tail = "\n".join(" ".join(map(str, entry.values())) for entry in self.log[-40:])
            assert value, f"gave up waiting for {what} on screen {self.screen} with {names}\n{tail}"
            return value

    def wait_screen(self, name):
        self.wait(lambda: self.screen == name and self.widgets is not None, f"the {name} screen")

    def wait_shown(self, words):
        return self.wait(lambda: next((text for text in self.shown if words in text), None), repr(words))

    def widget(self, name):
        return self.wait(lambda: next((w for w in self.widgets or [] if w.name == name), None), repr(name))

    def _settled(self):
        return self.wait(lambda: self.widgets is not None and [self.widgets], "the layout")[0]

    def names(self):
        return [widget.name for widget in self._settled()]

    def focus(self):
        return next((widget for widget in self._settled() if widget.state == "focused"), None)

    def wait_focus(self, name):
        self.wait(
            lambda: any(w.name == name and w.state == "focused" for w in self.widgets or []),
            f"focus on {name!r}",
        )

    def _answered(self, count, act):
        goal = self._inputs + count
        act()
        self.wait(lambda: self._inputs >= goal, "the input to arrive")

    def key(self, *keys):
        """Presses keys that mean something to a menu, by X's names."""
        self._answered(len(keys), lambda: self.desktop.press(*keys))

    def type(self, text):
        self._answered(len(text), lambda: self.desktop.type(text))

    def paste(self, text):
        self.desktop.copy(text)
        self._answered(2, lambda: self.desktop.press("ctrl+v"))  # the key, then the text

    def go_to(self, name):
        """Moves the focus to a widget with Tab, and again if more widgets came meanwhile."""
        for _ in range(4):
            self.widget(name)
            order = [widget for widget in self._settled() if widget.state != "pointer"]
            states = [widget.state for widget in order]
            steps = [widget.name for widget in order].index(name) - states.index("focused")
            if not steps:
                break
            self.key(*["Tab" if steps > 0 else "shift+Tab"] * abs(steps))
        self.wait_focus(name)

    def choose(self, name):
        self.go_to(name)
        self.key("Return")

    def point(self, name, across=0.5):
        widget = self.widget(name)
        assert widget.seen, f"{name} is scrolled out of view"
        x, y = widget.x + round(widget.width * across), widget.y + widget.height // 2
        self.desktop.point(x, y)

    def click(self, name, across=0.5):
        self.point(name, across)
        self._answered(2, self.desktop.click)

    def scroll(self, notches):
        self._answered(abs(notches), lambda: self.desktop.scroll(notches))

    def pad_line(self, line):
        """One line for the simulated gamepad: plug, unplug, down Pad A, up Pad A, or stick X Y."""
        self._pad_plugged = line != "unplug"
        os.write(self._pad, f"{line}\n".encode())

    def pad_tap_at(self, clock_us, button):
        """A press that is stamped with a time of the monotonic clock, which may be yet to come."""
        self.pad_line(f"at {clock_us:.0f}\ndown Pad {button}\nup Pad {button}\nat 0")

    def pad(self, *buttons):
        """Presses buttons that mean something to a menu: A, B, X, Y, LB, RB, Start, Up, Down, Left, Right."""
        if not self._pad_plugged:
            self.pad_line("plug")
        for button in buttons:
            self._answered(1, lambda button=button: self.pad_line(f"down Pad {button}\nup Pad {button}"))

    def pad_go_to(self, name):
        """Steers the focus to a widget with the D-pad: left to its column, then up or down, then right."""
        for _ in range(40):
            goal, here = self.widget(name), self.focus()
            if here.name == name:
                return
            in_another_row = goal.y >= here.y + here.height or here.y >= goal.y + goal.height
            if in_another_row and here.x < goal.x + goal.width:
                self.pad("Down" if goal.y > here.y else "Up")
            else:
                self.pad("Right" if goal.x > here.x else "Left")
        pytest.fail(f"the D-pad never reached {name}")

    def pad_choose(self, name):
        self.pad_go_to(name)
        self.pad("A")

    def stop(self):
        """Asks the game to end, unless it has, and returns its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            self._reader.join(PATIENCE_S)

    def release(self):
        os.close(self._pad)
        self.process.stderr.close()


@pytest.fixture
def bare_desktop(display):
    """On Wayland it has no keyboard."""
    desktop = WaylandDesktop() if ON_WAYLAND else X11Desktop(display)
    yield desktop
    desktop.close()


@pytest.fixture
def desktop(bare_desktop):
    bare_desktop.set_layout("us")
    return bare_desktop


@pytest.fixture
def start_game(programs, desktop, tmp_path_factory):
    """Starts a game that is past its first-run offers, unless first_run is true."""
    games = []

    def start(*arguments, settings=None, first_run=False, env=None):
        chosen = {"log.level": "debug", "log.format": "json", **CHEAP, **({} if first_run else SEASONED)}
        command = [programs.tactus, *arguments]
        for key, value in {**chosen, **(settings or {})}.items():
            command += ["--set", f"{key}={str(value).lower() if isinstance(value, bool) else value}"]
        games.append(Game(list(map(str, command)), desktop, tmp_path_factory.mktemp("game"), env))
        games[-1].attach()
        return games[-1]

    yield start
    statuses = [game.stop() for game in games]
    for game, status in zip(games, statuses, strict=True):
        game.release()
        assert status in (0, -9), "\n".join(
            entry["message"] for entry in game.log[-80:]
        )  # -9: the test killed it
