"""Scrolling through 100,000 tracks, and the wait for a queue's next song. The game runs under Xvfb."""

import argparse
import itertools
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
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


def report(name: str, frames: list[Frame], game: Any) -> None:
    dropped = sum(
        max(round((b.clock_us - a.clock_us) / FRAME_US) - 1, 0) for a, b in itertools.pairwise(frames)
    )
    cpu_ms = quantiles([frame.engine_cpu_us + frame.draw_cpu_us for frame in frames], n=100)[98] / 1000
    print(f"  {name:44}{len(frames):8}{dropped:9}{cpu_ms:9.1f} ms{memory_mb(game):7.0f} MB", flush=True)


def measure_scrolling(rig: Rig, address: Path, tracks: int) -> None:
    print(f"{tracks:,} tracks at 60 frames a second, with OpenGL's drawing left out (target: none dropped)")
    print(f"{'frames':>54}{'dropped':>9}{'CPU, p99':>12}{'memory':>10}")
    os.environ.update(NO_DRAWING)
    with rig.game(["--server", str(address)], {"video.fps_limit": 60}) as game:
        game.attach()
        game.click("Albums")
        game.wait(lambda: len(game.widgets or []) > 2 * ALBUMS_A_PAGE, "the grid")
        game.key("Down")
        report("the grid at rest", frames_during(rig, lambda: time.sleep(2)), game)
        report(
            "the wheel, at 40 new covers a second",
            frames_during(rig, repeat(game, "click", "5", 90, 1 / 15)),
            game,
        )
        pages = tracks // TRACKS_AN_ALBUM // ALBUMS_A_PAGE // 2
        for half in ("first", "second"):
            action = repeat(game, "key", "Next", pages, 0.01)
            report(f"Page Down through the {half} half of the albums", frames_during(rig, action), game)
        game.click("Songs")
        game.wait(lambda: any(w.name.startswith("Star: ") for w in game.widgets or []), "the songs")
        game.key("Down", "End")
        report(
            "Page Up from the last of the songs",
            frames_during(rig, repeat(game, "key", "Prior", 90, 1 / 30)),
            game,
        )
    for name in NO_DRAWING:
        del os.environ[name]


def next_song_ms(rig: Rig, arguments: list[str], first_button: str | None) -> list[float]:
    """From each press of Next song to the first frame of play. Nothing is played, so each run soon fails."""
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
            waits.append((rig.first_frame_us(asked_us, PLAYING) - asked_us) / 1000)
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
            waits = next_song_ms(rig, arguments, button)
            row(
                f"  {name}, to the first frame of play",
                f"{median(waits):.0f} ms",
                f"{max(waits):.0f} ms; 100 ms",
            )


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
