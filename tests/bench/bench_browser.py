"""The browser game in Chromium: its size, its start, its analysis beside essentia.js, its frames, its memory,
picture against sound, and whether it plays the same game as the native program and arm64.

Name parts to run only those: start analysis sweep frames memory sync same.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT / "tests/end-to-end"), str(ROOT / "tests/browser")]

import bench_sync  # noqa: E402
from bench_analysis import encode, ffmpeg  # noqa: E402
from chromium import BrowserGame, start_chromium, static_host, with_settings  # noqa: E402
from same_game import compare_builds  # noqa: E402
from support.daemon import Daemon  # noqa: E402
from support.drums import steady_beats, write_drums  # noqa: E402
from support.sound_server import SoundServer  # noqa: E402
from support.window import SEASONED  # noqa: E402
from support.x11 import start_xvfb  # noqa: E402

WEB = ROOT / "build/web"
TACTUSD = ROOT / "build/tactusd"
AUDIO = {".mp3", ".ogg", ".opus", ".flac", ".m4a", ".wav"}
SMALL = {**SEASONED, "video.quality": "low"}
ROUNDS = 3

TIME_FIRST_FRAME = """
    new MutationObserver(() => {
      if (document.getElementById("notice")?.hidden) window.shownMs ??= performance.now();
    }).observe(document, { subtree: true, attributeFilter: ["hidden"] });
"""
# From the drop until the game opens the song's screen, by which time it has built the level too.
TIME_LOAD = """
    addEventListener("drop", () => (window.droppedMs = performance.now()));
    const log = console.log;
    console.log = (line) => {
      if (/"name": ?"song"/.test(line)) window.loadMs ??= performance.now() - droppedMs;
      log(line);
    };
"""
# Its fastest beat tracker: the time from the file's bytes, which the browser decodes, and from the samples.
TIME_ESSENTIA = """
    const done = arguments[0];
    (async () => {
      const { EssentiaWASM } = await import("./essentia-wasm.es.js");
      const essentia = new (await import("./essentia.js-core.es.js")).default(EssentiaWASM);
      const bytes = await (await fetch("song.mp3")).arrayBuffer();
      const fromBytes = performance.now();
      const audio = await new OfflineAudioContext(1, 1, 44100).decodeAudioData(bytes);
      const signal = essentia.arrayToVector(audio.getChannelData(0));
      const start = performance.now();
      const beats = essentia.BeatTrackerDegara(signal).ticks.size();
      return beats && [performance.now() - fromBytes, performance.now() - start];
    })().then(done, (error) => done(String(error)));
"""
TIME_NPM = """
    import { readFileSync } from "node:fs";
    import { analyze } from "./build/wasm/npm/index.js";
    const samples = new Float32Array(readFileSync(process.argv[1]).buffer), start = performance.now();
    await analyze(samples, 22050);
    console.log((performance.now() - start) / 1000);
"""
# Without a graphics card, only a small picture leaves the processor time to keep a steady pace.
SHRINK_CANVAS = "Object.assign(canvas.style, { width: '160px', height: '90px' })"
WAIT_FOR_BLINKS = """
    let [left, done] = arguments, wasLit = false;
    const gl = canvas.getContext("webgl2"), clear = gl.clearBufferfv;
    gl.clearBufferfv = (buffer, index, colour, offset) => {
      clear.call(gl, buffer, index, colour, offset);
      if (!gl.isEnabled(gl.SCISSOR_TEST)) return;
      if (colour[offset] && !wasLit && --left === 0) (delete gl.clearBufferfv, done());
      wasLit = colour[offset];
    };
"""
COUNT_FRAMES = """
    const [frames, done] = arguments;
    let left = frames;
    requestAnimationFrame(function next() { left-- ? requestAnimationFrame(next) : done(); });
"""


def report(name: str, figure: str, target: str) -> None:
    print(f"{name:46}{figure:>10}   {target}", flush=True)


@contextmanager
def fresh_game(width: int = 320, height: int = 180) -> Iterator[Any]:
    with start_chromium() as browser:
        game = BrowserGame(browser)
        game.resize(width, height)
        yield game


def long_mp3(songs: list[Path], seconds: int, path: Path) -> Path:
    command = ["ffmpeg", "-v", "error", "-y", "-stream_loop", "-1", "-i", str(songs[0]), "-t", str(seconds)]
    subprocess.run([*command, "-vn", "-ar", "44100", "-ac", "2", "-b:a", "192k", path], check=True)
    return path


def start(_: list[Path], folder: Path) -> None:
    size = sum(len(gzip.compress(file.read_bytes())) for file in WEB.iterdir())
    report("all files, compressed", f"{size / 1e6:.2f} MB", "at most 4 MB")
    # Without TLS, because a browser caches nothing from a certificate that it does not trust.
    daemon: Any = Daemon(TACTUSD, folder / "data", {"tls.enabled": False})
    daemon.start()
    try:
        with fresh_game() as game:
            game.before_each_page(TIME_FIRST_FRAME)
            game.desktop.send("Network.enable", {})
            link = {"offline": False, "latency": 20, "downloadThroughput": 2.5e6, "uploadThroughput": 2.5e6}
            game.desktop.send("Network.emulateNetworkConditions", link)
            for visit, target in (("first", "3 s"), ("second", "1 s")):
                game.open(with_settings(daemon.address.replace("/#", "/play/#"), {}))
                seconds = game.run("return shownMs") / 1000
                report(f"search screen, {visit} visit, 20 Mbit/s", f"{seconds:.2f} s", f"within {target}")
    finally:
        daemon.stop()


def drop_to_level_s(game: Any, song: Path) -> float:
    with static_host(WEB) as host:
        game.before_each_page(TIME_LOAD)
        game.open(with_settings(host.url, {**SMALL, "video.fps_limit": 1}))
        game.browser.execute_async_script(COUNT_FRAMES, 120)  # as long as choosing a file takes
        game.desktop.drop(song)
        game.wait_screen("song")
        return float(game.run("return loadMs")) / 1000


def sweep(songs: list[Path], folder: Path) -> None:
    """Small and large files, each dropped once; and as many mono samples in the npm package."""
    encode(songs[-1], folder)
    short, mix = folder / "short.mp3", folder / "mix.mp3"
    for path, seconds in ((short, "10"), (mix, "3600")):
        ffmpeg("-stream_loop", "-1", "-i", folder / "song.mp3", "-t", seconds, "-c", "copy", path)
    files = {
        "10 s MP3": short,
        **{f"4 min {name}": folder / f"song.{name}" for name in ("m4a", "opus", "flac")},
        "1 h MP3": mix,
    }
    for name, song in files.items():
        with fresh_game() as game:
            report(f"{name}, from the drop to its level", f"{drop_to_level_s(game, song):.2f} s", "")
    for name in ("10 s MP3", "4 min flac", "1 h MP3"):
        ffmpeg("-y", "-i", files[name], "-ac", "1", "-ar", "22050", "-f", "f32le", folder / "samples")
        command = ["node", "--input-type=module", "-e", TIME_NPM, str(folder / "samples")]
        report(
            f"{name}, as samples in Node.js", f"{float(subprocess.check_output(command, cwd=ROOT)):.2f} s", ""
        )


def analysis(songs: list[Path], folder: Path) -> None:
    """The best of several rounds, each in a new browser."""
    subprocess.run(["make", "-s", "build/essentia"], cwd=ROOT, check=True)
    song = long_mp3(songs, 240, folder / "song.mp3")
    for name in ("essentia-wasm.es.js", "essentia.js-core.es.js"):
        shutil.copy(ROOT / "build/essentia/node_modules/essentia.js/dist" / name, folder)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        with fresh_game() as game, static_host(folder) as peer:
            ours.append(drop_to_level_s(game, song))
            game.browser.get(peer.url)
            theirs.append(game.browser.execute_async_script(TIME_ESSENTIA))
    report("four-minute MP3, from the drop to its level", f"{min(ours):.2f} s", "")
    for given, times_ms in zip(("MP3", "decoded samples"), zip(*theirs, strict=True), strict=True):
        report(f"essentia.js, beats alone, from the {given}", f"{min(times_ms) / 1000:.2f} s", "")
        report("  ours, as a share of that", f"{1000 * min(ours) / min(times_ms):.2f}", "at most 0.5")


def frames(songs: list[Path], _: Path, count: int = 300) -> None:
    """The processor time of all script and WebAssembly on the page's thread, decoding the song included."""
    for mode in ("tunnel", "road"):
        with fresh_game() as game, static_host(WEB) as host:
            game.open(with_settings(host.url, SMALL, mode=mode, difficulty="hard"))
            game.desktop.drop(songs[0])
            game.click("Autoplay")
            game.wait_screen("play")
            game.desktop.send("Performance.enable", {"timeDomain": "threadTicks"})
            spent_s = []
            for _round in range(2):  # the first is the count-in, and lets the browser optimise
                game.browser.execute_async_script(COUNT_FRAMES, count)
                metrics = game.desktop.send("Performance.getMetrics", {})["metrics"]
                spent_s.append(
                    next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")
                )
            report(
                f"our work in a frame, {mode}",
                f"{1000 * (spent_s[1] - spent_s[0]) / count:.2f} ms",
                "under 2 ms",
            )


def page_memory_mb(browser: Any) -> float:
    """The peak of the page's process, which holds the workers too, less the browser's own code."""

    def family(pid: str) -> list[str]:
        children = "".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return [pid, *(member for child in children.split() for member in family(child))]

    peaks = []
    for pid in family(str(browser.service.process.pid)):
        if b"--type=renderer" in Path(f"/proc/{pid}/cmdline").read_bytes():
            status = dict(
                line.split()[:2]
                for line in Path(f"/proc/{pid}/status").read_text().splitlines()
                if " kB" in line
            )
            peaks.append((int(status["VmHWM:"]) - int(status["RssFile:"])) / 1000)
    return max(peaks)


def memory(songs: list[Path], folder: Path) -> None:
    with fresh_game() as game, static_host(WEB) as host:
        game.open(with_settings(host.url, {**SMALL, "video.fps_limit": 10}))
        game.desktop.drop(long_mp3(songs, 600, folder / "long.mp3"))
        game.click("Autoplay")
        game.wait_screen("play")
        game.browser.execute_async_script(COUNT_FRAMES, 300)
        report(
            "ten-minute MP3, analysed and playing", f"{page_memory_mb(game.browser):.0f} MB", "under 300 MB"
        )


def sync(_: list[Path], folder: Path, seconds: int = 30) -> None:
    sound, (xvfb, display) = SoundServer(folder), start_xvfb()
    try:
        with (
            mock.patch.dict(os.environ, {**sound.client_env, "DISPLAY": display}),
            start_chromium("window-size=500,260", "window-position=0,0", headless=False) as browser,
            static_host(WEB) as host,
        ):
            game: Any = BrowserGame(browser)
            quiet = {"audio.hit_volume": 0, "audio.menu_volume": 0, "game.pause_unfocused": False}
            game.open(
                with_settings(
                    host.url, {**SMALL, **quiet, "video.sync_marker": True, "video.resolution": 0.4}
                )
            )
            game.desktop.drop(write_drums(folder / "song.flac", steady_beats(bench_sync.TEMPO, seconds + 30)))
            game.click("Autoplay")
            game.wait_screen("play")
            game.run(SHRINK_CANVAS)
            game.browser.execute_async_script(WAIT_FOR_BLINKS, 8)  # by then the shaders are compiled
            place = game.run("return `${screenX + 24},${screenY + outerHeight - innerHeight + 20}`")
            bench_sync.record(seconds, folder / "both.nut", dict(os.environ), place)
    finally:
        sound.stop()
        xvfb.terminate()
    both = folder / "both.nut"
    bench_sync.report(bench_sync.blink_times(both), bench_sync.drum_times(both), target_ms=10)


def same(songs: list[Path], folder: Path) -> None:
    subprocess.run(["make", "-s", "courses-everywhere"], cwd=ROOT, check=True)
    timelines = [folder / f"{number}.json" for number in range(len(songs))]
    for song, timeline in zip(songs, timelines, strict=True):
        timeline.write_bytes(subprocess.check_output([TACTUSD, "analyze", song]))
    commands = {
        "native": [ROOT / "build/courses"],
        "arm64": ["qemu-aarch64", ROOT / "build/arm64/static-courses"],
    }
    with start_chromium() as browser:
        results = compare_builds(browser, ROOT / "build/wasm", commands, timelines)
    expected = results["native", "native"]
    for (player, scorer), lines in results.items():
        alike = sum(ours == native for ours, native in zip(lines, expected, strict=False))
        what = (
            f"{player} plays {len(songs)} songs"
            if player == scorer
            else f"{scorer} scores {player}'s replays"
        )
        report(what, f"{alike} of {len(expected)}", "same course and score as native")


def main() -> None:
    parts: dict[str, Callable[[list[Path], Path], None]] = {
        part.__name__: part for part in (start, analysis, sweep, frames, memory, sync, same)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=ROOT / "build/demo")
    parser.add_argument("--no-build", action="store_true", help="measure build/web as it is")
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    songs = sorted(path.resolve() for path in arguments.songs.iterdir() if path.suffix in AUDIO)
    if not arguments.no_build:
        subprocess.run(["make", "-s", "npm"], cwd=ROOT, check=True)
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](songs, Path(folder))


if __name__ == "__main__":
    main()
