"""Scrolling through 100,000 tracks, and the wait for a queue's next song. The game runs under Xvfb."""

import argparse
import itertools
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from bench_catalogue import wait_for
from bench_game import NO_DRAWING, Rig, row
from bench_search import TRACKS_AN_ALBUM, make_up_songs, write_library
from serving import tactusd
from support.collection import cover_art, png
from support.frame_log import PLAYING, Frame, read_frames
from support.x11 import start_xvfb

FRAME_US = 1e6 / 60
COVERS, COVER_SIDE, ALBUMS_A_PAGE, NEXT_SONGS = 21, 500, 16, 3
READING_RESULTS_S = 2
NO_ANALYSIS = "--set=library.analyze=false"


def write_covers(library: Path, folder: Path) -> None:
    """Each album gets a link to one of a few pictures. The server and the game cannot tell."""
    covers = [folder / f"{number}.jpg" for number in range(COVERS)]
    for number, cover in enumerate(covers):
        picture = png(cover_art(number, COVER_SIDE))
        subprocess.run(["ffmpeg", "-v", "error", "-i", "-", "-q:v", "2", cover], input=picture, check=True)
    for album, cover in zip(library.glob("*/*"), itertools.cycle(covers)):
        os.link(cover, album / "cover.jpg")


def memory_mb(game: Any) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{game.process.pid}/status").read_text())[0]) / 1024


def frames_during(rig: Rig, action: Callable[[], Any]) -> list[Frame]:
    start_us = time.monotonic() * 1e6
    action()
    return [frame for frame in read_frames(rig.log) if frame.clock_us > start_us]


def repeat(game: Any, verb: str, what: str, times: int, each_s: float) -> Callable[[], Any]:
    delay = "--delay" if verb == "click" else "--repeat-delay"
    command = ["xdotool", verb, "--repeat", str(times), delay, str(round(1000 * each_s)), what]
    return lambda: subprocess.run(command, env={**os.environ, **game.desktop.env}, check=True)


def scroll_about(rig: Rig, address: Path, tracks: int) -> Iterator[tuple[str, list[Frame], float]]:
    """Gives each way of scrolling, with its frames and the game's memory after it."""
    with rig.game(["--server", str(address)], {"video.fps_limit": 60}) as game:

        def step(name: str, action: Callable[[], Any]) -> tuple[str, list[Frame], float]:
            return name, frames_during(rig, action), memory_mb(game)

        game.attach()
        game.click("Albums")
        game.wait(lambda: len(game.widgets or []) > 2 * ALBUMS_A_PAGE, "the grid")
        game.key("Down")
        yield step("the grid at rest", lambda: time.sleep(1))
        yield step("the wheel, at 40 new covers a second", repeat(game, "click", "5", 60, 1 / 15))
        pages = tracks // TRACKS_AN_ALBUM // ALBUMS_A_PAGE // 2
        for half in ("first", "second"):
            yield step(f"Page Down through the {half} half", repeat(game, "key", "Next", pages, 0.004))
        game.click("Songs")
        game.wait(lambda: any(w.name.startswith("Star: ") for w in game.widgets or []), "the songs")
        game.key("Down", "End")
        yield step("the songs: Page Up from the last", repeat(game, "key", "Prior", 60, 1 / 30))


def measure_scrolling(rig: Rig, address: Path, tracks: int) -> None:
    """Software cannot draw 60 frames a second, and the driver that draws nothing leaks with each frame."""
    print(f"Scrolling through {tracks:,} tracks, drawn in software")
    for name, frames, memory in scroll_about(rig, address, tracks):
        print(f"  {name:40}{len(frames):5} frames, then {memory:.0f} MB", flush=True)
    print("The same at 60 frames a second, with OpenGL's drawing left out (target: none dropped)")
    os.environ.update(NO_DRAWING)
    for name, frames, _ in scroll_about(rig, address, tracks):
        gaps = [round((b.clock_us - a.clock_us) / FRAME_US) for a, b in itertools.pairwise(frames)]
        dropped = sum(gap - 1 for gap in gaps if gap > 1)
        cpu_ms = max(frame.engine_cpu_us + frame.draw_cpu_us for frame in frames) / 1000
        print(
            f"  {name:40}{len(frames):5} frames, {dropped} dropped, at most {cpu_ms:.1f} ms of CPU",
            flush=True,
        )


def next_song_ms(rig: Rig, arguments: list[str], first_button: str | None) -> list[tuple[float, float]]:
    """From each press of Next song to its run, and to a frame of it. With no presses, each run soon fails."""
    waits = []
    with rig.game(arguments, {"rules.miss_damage": 1000, "game.difficulty": "expert"}) as game:
        game.attach()
        if first_button:
            game.click(first_button)
        for count in range(1, NEXT_SONGS + 1):
            game.go_to("Next song")
            time.sleep(READING_RESULTS_S)
            game.key("Return")
            asked_us = rig.last_step_us("next", count + 1)
            frame_us, run_us = rig.first_frame_us(asked_us, PLAYING), rig.last_step_us("run")
            waits.append(((run_us - asked_us) / 1000, (frame_us - asked_us) / 1000))
    return waits


def measure_queue(rig: Rig, songs: Path) -> None:
    row("The next song of a queue, at 1280x720, drawn in software", "median", "slowest; target")
    with tactusd(rig.folder / "queue", "--library", songs, NO_ANALYSIS) as server:
        wait_for(server, lambda state: not state["indexing"])
        address = ["--server", str(rig.folder / "queue/address")]
        for name, arguments, button in [
            ("from a server", address, "Shuffle"),
            ("own files", [*address, str(songs)], None),
        ]:
            to_run, to_frame = zip(*next_song_ms(rig, arguments, button), strict=True)
            for goal, waits in [("the start of the run", to_run), ("its first frame", to_frame)]:
                row(f"  {name}, to {goal}", f"{median(waits):.0f} ms", f"{max(waits):.0f} ms; 100 ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=Path("build/demo"))
    parser.add_argument("--tracks", type=int, default=100_000)
    arguments = parser.parse_args()
    xvfb, display = start_xvfb()
    try:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            private = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), name)
            os.environ.update(private, TACTUS_SOURCES="library,upload", ALSOFT_DRIVERS="null")
            rig = Rig(Path("build").resolve(), folder, display)
            measure_queue(rig, arguments.songs.resolve())
            write_library(make_up_songs(arguments.tracks, random.Random(1)), folder / "music")
            write_covers(folder / "music", folder)
            with tactusd(folder / "data", "--library", folder / "music", NO_ANALYSIS) as server:
                wait_for(server, lambda state: not state["indexing"])
                measure_scrolling(rig, folder / "data/address", arguments.tracks)
    finally:
        xvfb.terminate()


if __name__ == "__main__":
    main()
