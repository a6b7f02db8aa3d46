"""Presses, thumbs, dense screens and fullscreen."""

import re
import time
from itertools import accumulate

import numpy as np
import pytest
from chromium import CHEAP, with_settings
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.window import SEASONED

SETTINGS = {**CHEAP, **SEASONED, "rules.no_fail": True}
SIDEWAYS_PHONE = (844, 340)
# Once the music is under way.
HOLD_FRAMES = """
    const real = requestAnimationFrame, done = arguments[0], source = AudioBufferSourceNode.prototype;
    const start = source.start;
    let buffers = 0;
    source.start = function (when) { buffers += when > 0; start.call(this, when); };
    let frames = 0;
    window.requestAnimationFrame = (frame) => {
      if (!buffers || ++frames < 10) return real(frame);
      window.requestAnimationFrame = real;
      window.releaseFrames = () => real(frame);
      done();
    };
"""


def press_times_ms(replay):
    steps = re.findall(r"^(\d+)([prs])-?\d+$", replay, re.M)
    ticks = accumulate(int(step) for step, _ in steps)
    return [tick for tick, (_, kind) in zip(ticks, steps, strict=True) if kind == "p"]


def test_presses_are_judged_at_their_events_times(game, host, tmp_path):
    """While frames are held up, keys and taps arrive long after the times that they carry."""
    game.resize(480, 270, touch=True)
    game.open(with_settings(host.url, SETTINGS))
    game.desktop.drop(write_drums(tmp_path / "song.ogg", steady_beats(120, 6)))
    game.click("Play")
    game.wait_screen("play")
    game.browser.execute_async_script(HOLD_FRAMES)
    game.run("window.setTimeout = () => 0")  # nor does anything advance the game between frames
    offsets_ms = [0, 130, 310, 420]
    start_s = time.time() + 0.05
    time.sleep(0.6)
    for number, offset_ms in enumerate(offsets_ms):
        when = {"timestamp": start_s + offset_ms / 1000}
        if number % 2:
            for kind, places in (("touchStart", [{"x": 30, "y": 200}]), ("touchEnd", [])):
                game.desktop.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places, **when})
        else:
            for kind in ("rawKeyDown", "keyUp"):
                key = {"key": "ArrowRight", "code": "ArrowRight"}
                game.desktop.send("Input.dispatchKeyEvent", {"type": kind, **key, **when})
    game.run("releaseFrames()")
    game.wait_screen("results")
    judged_ms = press_times_ms(wait_until(game.saved_replays, "the replay")[0])
    assert np.subtract(judged_ms, judged_ms[0]) == pytest.approx(offsets_ms, abs=3)


def test_a_phone_on_its_side_has_buttons_for_thumbs(game, host):
    game.resize(*SIDEWAYS_PHONE, touch=True)
    game.open(with_settings(host.url, SETTINGS))
    button = game.widget("Settings")
    assert button.height >= 32
    game.desktop.point(button.x + 20, button.y - 6)
    game.desktop.click()
    game.wait_screen("settings")

    assert game.widget("Back").y > SIDEWAYS_PHONE[1]
    game.click("Back")
    game.wait_screen("search")


def test_a_finger_scrolls_a_list_and_opens_nothing(game, start_daemon, tmp_path):
    for number in range(10, 30):
        write_drums(tmp_path / f"music/{number}.wav", steady_beats(100 + number, 2), title=f"Song {number}")
    game.resize(195, 400, touch=True)
    daemon = start_daemon(libraries=[tmp_path / "music"])
    game.open(with_settings(daemon.address.replace("/#", "/play/#"), SETTINGS))

    def songs_in_view():
        return {each.name for each in game.widgets or [] if each.seen and each.name.startswith("Song ")}

    first = game.wait(songs_in_view, "the songs")
    game.swipe(-100)
    game.wait(lambda: songs_in_view() - first, "more songs")
    assert game.screen == "search"


def test_a_dense_screen_and_fullscreen(game, host):
    game.resize(320, 180, scale=3)
    game.open(with_settings(host.url, SETTINGS))
    assert game.run("return [canvas.width, canvas.height]") == [640, 360]
    game.click("Fullscreen")
    wait_until(lambda: game.run("return Boolean(document.fullscreenElement)"), "fullscreen")
    wait_until(lambda: b"fullscreen = true" in game.saved_file("tactus.ini"), "the setting")
    game.run("document.exitFullscreen()")  # as Esc does, which the page never sees
    wait_until(lambda: b"fullscreen = true" not in game.saved_file("tactus.ini"), "the setting to follow")
    game.resize(320, 180)  # as when the window moves to another monitor
    wait_until(lambda: game.run("return canvas.width") == 320, "the canvas to follow")
