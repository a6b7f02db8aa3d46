"""A Wayland desktop for the tests of the window: headless sway, with a virtual keyboard and mouse.

wtype will not do for the keys. It invents a key code for each symbol, and the game goes by a key's place.
"""

import ctypes
import json
import os
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

from .daemon import wait_until

WIDTH, HEIGHT = 1920, 1200
CONFIG = f"""
xwayland disable
output * mode {WIDTH}x{HEIGHT}
default_border none
default_floating_border none
for_window [app_id="tactus"] floating enable
"""
MODIFIERS = {"shift": 1, "ctrl": 4, "alt": 8}
LEFT_BUTTON = 0x110
XKB_CODE_OFFSET = 8


class Connection:
    """As much of the Wayland protocol as virtual devices need."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.replies = self.socket.makefile("rb")
        self.last_id = 1  # the display
        self.globals = {}
        self.registry = self.create(1, 1)
        self.synchronise()

    def send(self, target, opcode, *words, data=b"", fds=()):
        body = data + struct.pack(f"={len(words)}I", *words)
        socket.send_fds(self.socket, [struct.pack("=IHH", target, opcode, 8 + len(body)) + body], fds)

    def create(self, target, opcode, *words, data=b""):
        self.last_id += 1
        self.send(target, opcode, *words, self.last_id, data=data)
        return self.last_id

    def bind(self, interface):
        name = interface.encode() + b"\0"
        data = struct.pack("=II", self.globals[interface], len(name)) + name + bytes(-len(name) % 4)
        return self.create(self.registry, 0, 1, data=data)

    def synchronise(self):
        callback, sender = self.create(1, 0), None
        while sender != callback:
            sender, opcode, size = struct.unpack("=IHH", self.replies.read(8))
            body = self.replies.read(size - 8)
            assert (sender, opcode) != (1, 0), body
            if (sender, opcode) == (self.registry, 0):
                number, length = struct.unpack_from("=II", body)
                self.globals[body[8 : 7 + length].decode()] = number

    def close(self):
        self.replies.close()
        self.socket.close()


class Keymap:
    def __init__(self, layout):
        parts = {"keycodes": "evdev", "types": "complete", "compat": "complete", "symbols": f"pc+{layout}"}
        sections = "".join(f'xkb_{part} {{ include "{name}" }};' for part, name in parts.items())
        self.text = f"xkb_keymap {{ {sections} }};\0".encode()
        xkb = self.xkb = ctypes.CDLL("libxkbcommon.so.0")
        xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_string.restype = ctypes.c_void_p
        context = ctypes.c_void_p(xkb.xkb_context_new(0))
        keymap = ctypes.c_void_p(xkb.xkb_keymap_new_from_string(context, self.text, 1, 0))
        self.places = {}  # by symbol: the key's code, and 1 if it needs Shift
        symbols = ctypes.POINTER(ctypes.c_uint32)()
        for level in (0, 1):
            for code in range(XKB_CODE_OFFSET, 128):
                if xkb.xkb_keymap_key_get_syms_by_level(keymap, code, 0, level, ctypes.byref(symbols)):
                    self.places.setdefault(symbols[0], (code - XKB_CODE_OFFSET, level))

    def place(self, name):
        return self.places[ord(name) if len(name) == 1 else self.xkb.xkb_keysym_from_name(name.encode(), 0)]


class WaylandDesktop:
    """Does what X11Desktop does. The seat has no keyboard until a layout is set."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp())  # short, as a socket's path must be
        (self.folder / "config").write_text(CONFIG)
        self.env = {"XDG_RUNTIME_DIR": str(self.folder), "XDG_SESSION_TYPE": "wayland"}
        env = {**os.environ, **self.env, "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
        self.sway = subprocess.Popen(
            ["sway", "-c", self.folder / "config"], env=env, stderr=subprocess.DEVNULL
        )
        (control,) = wait_until(lambda: list(self.folder.glob("sway-ipc.*")), "sway")
        self.env |= {"WAYLAND_DISPLAY": "wayland-1", "SWAYSOCK": str(control)}
        self.swaymsg("nop")
        self.link = Connection(self.folder / "wayland-1")
        self.seat = self.link.bind("wl_seat")
        self.mouse = self.link.create(self.link.bind("zwlr_virtual_pointer_manager_v1"), 0, self.seat)
        self.keyboard = self.keymap = self.pid = None
        self.scale = 1
        self._use_mouse(1, WIDTH - 1, HEIGHT - 1, WIDTH, HEIGHT)

    def _run(self, *command, **options):
        options = options or {"stdout": subprocess.PIPE}
        return subprocess.run(
            command, env={**os.environ, **self.env}, check=True, timeout=60, **options
        ).stdout

    def swaymsg(self, *arguments):
        return json.loads(self._run("swaymsg", "--raw", *arguments))

    def node(self):
        """What sway knows of the window."""
        nodes = [self.swaymsg("-t", "get_tree")]
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
        return next((node for node in nodes if node.get("pid") == self.pid), None)

    def _place(self):
        return [self.node()["rect"][side] for side in ("x", "y", "width", "height")]

    def attach(self, pid):
        self.pid = pid
        wait_until(self.node, "the window")

    def go_away(self):
        self.swaymsg("workspace 2")

    def come_back(self):
        self.swaymsg("workspace 1")

    def set_layout(self, name):
        if not self.keyboard:
            self.keyboard = self.link.create(self.link.bind("zwp_virtual_keyboard_manager_v1"), 0, self.seat)
        self.keymap = Keymap(name)
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(self.keymap.text)
            self.link.send(self.keyboard, 0, 1, len(self.keymap.text), fds=[file.fileno()])
        self.link.synchronise()

    def _tap(self, name, modifiers):
        code, shifted = self.keymap.place(name)
        self.link.send(self.keyboard, 2, modifiers | shifted, 0, 0, 0)
        for down in (1, 0):
            self.link.send(self.keyboard, 1, milliseconds(), code, down)
        self.link.send(self.keyboard, 2, 0, 0, 0, 0)
        self.link.synchronise()

    def press(self, *keys):
        for *modifiers, name in (key.split("+") for key in keys):
            self._tap(name, sum(MODIFIERS[modifier] for modifier in modifiers))

    def type(self, text):
        for character in text:
            self._tap(character, 0)

    def _use_mouse(self, opcode, *words):
        self.link.send(self.mouse, opcode, milliseconds(), *words)
        self.link.send(self.mouse, 4)
        self.link.synchronise()

    def point(self, x, y):
        left, top, *_ = self._place()
        for short in (1, 0):  # GLFW does not report the move that enters the window
            self._use_mouse(1, left * self.scale + x - short, top * self.scale + y, WIDTH, HEIGHT)

    def click(self):
        for down in (1, 0):
            self._use_mouse(2, LEFT_BUTTON, down)

    def copy(self, text):
        self._run("wl-copy", input=text.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_until(lambda: self.clipboard() == text, "the clipboard")

    def clipboard(self):
        return self._run("wl-paste", "--no-newline").decode()

    def drop(self, *paths):
        pytest.skip("on Wayland, only a program with a window of its own can start a drag")

    def resize(self, width, height):
        self.swaymsg(f"resize set {width // self.scale} {height // self.scale}, move position center")

    def set_scale(self, scale):
        self.scale = scale
        self.swaymsg(f"output * scale {scale}")

    def pixels(self):
        _, size, _, data = self._run(
            "grim", "-t", "ppm", "-g", "{},{} {}x{}".format(*self._place()), "-"
        ).split(b"\n", 3)
        width, height = map(int, size.split())
        return np.frombuffer(data, np.uint8).reshape(height, width, 3)

    def close(self):
        self.link.close()
        self.sway.terminate()
        self.sway.wait()
        shutil.rmtree(self.folder)


def milliseconds():
    return time.monotonic_ns() // 1_000_000 % 2**32
