"""The browser game in headless Chromium, driven as support/window.py drives the native one."""

import base64
import functools
import json
import os
import shutil
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from support.window import PATIENCE_S, Game

FLAGS = (
    "disable-quic no-first-run disable-background-networking disable-sync disable-component-update "
    "disable-dev-shm-usage use-angle=swiftshader enable-unsafe-swiftshader"
)
COLLECT_LOG = """
    window.gameLog = [];
    console.log = (line) => gameLog.push(line);
    addEventListener("error", (event) => gameLog.push(`page error: ${event.message}`));
    addEventListener("unhandledrejection", (event) => gameLog.push(`page error: ${event.reason}`));
"""
KEY_CODES = {
    "Return": "Enter",
    "Left": "ArrowLeft",
    "Right": "ArrowRight",
    "Up": "ArrowUp",
    "Down": "ArrowDown",
}
READ_STORE = """
    const [store, done] = arguments;
    const asText = (blob) => new Promise((resolve) =>
      Object.assign(new FileReader(), { onload: (e) => resolve(e.target.result) }).readAsDataURL(blob));
    import("./database.js")
      .then((database) => database.readAll(store))
      .then((all) => Promise.all(all.map(async ([key, value]) => [key, await asText(new Blob([value]))])))
      .then(done);
"""
KEPT_SIZES = """
    import("./kept.js").then((kept) => arguments[0]([...kept.copies.values()].map((blob) => blob.size)));
"""
LIST_COLOURS = """
    requestAnimationFrame(() => {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
      arguments[0]([...new Set(new Uint32Array(data.buffer))]);
    });
"""
# Without a graphics card, every frame takes the processor from the game.
CHEAP = {"video.quality": "low", "video.fps_limit": 5, "video.resolution": 0.4}
TRACED = {"log.level": "debug", "log.format": "json"}


def start_chromium(*flags, headless=True):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    chosen = [
        *FLAGS.split(),
        *flags,
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ]
    for flag in chosen + ["headless"] * headless + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.set_script_timeout(PATIENCE_S)
    return browser


@contextmanager
def static_host(folder):
    """A host that knows nothing of Tactus, not even WebAssembly's media type. It notes each request."""

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = {".wasm": "application/octet-stream"}

        def log_message(self, *_):
            self.server.requests.append(f"{self.command} {self.path}")

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def with_settings(url, settings, **options):
    pairs = [("set", f"{key}={str(value).lower()}") for key, value in {**TRACED, **settings}.items()]
    place, _, fragment = url.partition("#")
    return f"{place}?{urlencode([*pairs, *options.items()])}#{fragment}".rstrip("#")


class Hands:
    """Real input events, which the browser cannot tell from a person's. Places are in the game's pixels."""

    def __init__(self, browser):
        self.send = browser.execute_cdp_cmd
        self.scale = 1
        self.touch = False
        self.place = {}

    def press(self, *keys):
        for name in keys:
            *held, key = name.split("+")
            key = KEY_CODES.get(key, key)
            code = f"Key{key.upper()}" if len(key) == 1 and key.isalpha() else "Space" if key == " " else key
            event = {"key": key, "code": code, "modifiers": 8 * ("shift" in held) + 2 * ("ctrl" in held)}
            for kind in ("rawKeyDown", "keyUp"):
                self.send("Input.dispatchKeyEvent", {"type": kind, **event})

    def type(self, text):
        self.press(*text)

    def point(self, x, y):
        self.place = {"x": x / self.scale, "y": y / self.scale}
        if not self.touch:
            self.send("Input.dispatchMouseEvent", {"type": "mouseMoved", **self.place})

    def finger(self, kind, *places):
        self.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(places)})

    def click(self):
        if self.touch:
            self.finger("touchStart", self.place)
            self.finger("touchEnd")
            return
        for kind in ("mousePressed", "mouseReleased"):
            self.send(
                "Input.dispatchMouseEvent", {"type": kind, "button": "left", "clickCount": 1, **self.place}
            )

    def drop(self, *paths):
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.send("Input.dispatchDragEvent", {"type": kind, "x": 50, "y": 50, "data": data})


class BrowserGame(Game):
    def __init__(self, browser):
        self.browser = browser
        self.desktop = Hands(browser)
        self.run = browser.execute_script
        self.before_each_page(COLLECT_LOG)
        self.forget()

    def before_each_page(self, script):
        self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": script})

    def forget(self):
        self.log, self.shown, self.screen, self.widgets, self._inputs, self._listed = (
            [],
            [],
            None,
            None,
            0,
            [],
        )

    def resize(self, width, height, scale=1, touch=False):
        self.desktop.scale, self.desktop.touch = min(scale, 2), touch
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": touch}
        self.desktop.send("Emulation.setDeviceMetricsOverride", metrics)
        self.desktop.send("Emulation.setTouchEmulationEnabled", {"enabled": touch, "maxTouchPoints": 5})

    def open(self, url):
        self.browser.get("about:blank")
        self.forget()
        self.browser.get(url)
        self.wait(
            lambda: self.widgets is not None or self.message() not in ("", "Loading…"), "the first screen"
        )
        assert self.widgets is not None, self.message()

    def reload(self):
        self.open(self.browser.current_url)

    def swipe(self, down):
        """Drags a finger that many pixels, and rests before lifting it, so that nothing glides on."""
        width, height = self.run("return [innerWidth, innerHeight]")
        start, end = (height - down / self.desktop.scale) / 2, (height + down / self.desktop.scale) / 2

        def drag():
            self.desktop.finger("touchStart", {"x": width / 2, "y": start})
            for y in (end - 0.2, end):
                self.desktop.finger("touchMove", {"x": width / 2, "y": y})
            self.desktop.finger("touchEnd")

        self._answered(2, drag)

    def point(self, name, across=0.5):
        """A phone on its side shows only part of a menu."""
        height = self.run("return canvas.height")
        widget = self.widget(name)
        if not 0 < widget.y + widget.height / 2 < height:
            self.swipe(0.9 * (height if widget.y < 0 else -height))
            self.wait(lambda: 0 <= self.widget(name).y < height, f"{name!r} to come into view")
        super().point(name, across)

    def message(self):
        """What the page says in place of the game, or nothing."""
        return self.run("return document.querySelector('#notice:not([hidden]) #message')?.textContent ?? ''")

    def _stored(self, store):
        entries = self.browser.execute_async_script(READ_STORE, store)
        return {key: base64.b64decode(url.partition(",")[2]) for key, url in entries}

    def saved_file(self, name):
        """As a reload would find it."""
        return next((data for path, data in self._stored("saved").items() if path.endswith(name)), b"")

    def _query(self, sql):
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(self.saved_file("player.sqlite"))
            return database.execute(sql).fetchall()

    def saved_runs(self):
        return self._query("SELECT mode, score FROM runs")

    def saved_replays(self):
        return [replay for (replay,) in self._query("SELECT replay FROM replays")]

    def kept_timelines(self):
        return [json.loads(data) for data in self._stored("kept").values() if data.startswith(b"{")]

    def kept_sizes(self):
        return self.browser.execute_async_script(KEPT_SIZES)

    def count_colours(self):
        return len(self.browser.execute_async_script(LIST_COLOURS))

    def shows_colour(self, rgb):
        return int.from_bytes([*rgb, 255], "little") in self.browser.execute_async_script(LIST_COLOURS)

    def _catch_up(self):
        for line in self.run("return window.gameLog?.splice(0) ?? []"):
            assert not line.startswith("page error"), line
            self._note(json.loads(line) if line.startswith('{"time"') else {"message": line}, self._listed)

    def wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            self._catch_up()
            if value := condition():
                return value
            if time.monotonic() > deadline:
                tail = "\n".join(" ".join(map(str, entry.values())) for entry in self.log[-30:])
                names = [widget.name for widget in self.widgets or []]
                raise AssertionError(
                    f"gave up waiting for {what} on {self.screen} with {names} {self.message()}\n{tail}"
                )
            time.sleep(0.05)
