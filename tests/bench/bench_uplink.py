"""A 45 MB FLAC with a 1 MB cover, from a friend's server behind a home uplink, in a real window under Xvfb.

Each start is timed from choosing the song to the first frame of play. The first is watched for pauses until
its last byte is in. With --long every case is, the first is played to its end, and more links are tried.
"""

import argparse
import itertools
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

sys.path.append(str(Path(__file__).parents[1] / "end-to-end"))

from bench_game import Rig, private_rig
from support.daemon import Daemon
from support.frame_log import OVER, PAUSED, PLAYING, read_frames
from support.link import Link

SONG_BYTES = 45_000_000
ROUND_TRIP_S = 0.04
SMALL_WINDOW = {"video.width": 640, "video.height": 360, "video.fps_limit": 30}


class Case(NamedTuple):
    name: str
    mbit_per_s: float
    is_first_time: bool = False  # so the server has to copy, analyse and encode the song
    later_mbit_per_s: float = 0  # from ten seconds into the song
    target: str = ""


CASES = [
    Case("1 Mbit/s, the first time", 1, True, target="3 s, no pause"),
    Case("1 Mbit/s, for a second friend", 1, target="3 s"),
    Case("2 Mbit/s", 2),
    Case("20 Mbit/s, the first time", 20, True, target="the original"),
]
MORE_CASES = [
    Case("0.25 Mbit/s", 0.25),
    Case("5 Mbit/s", 5),
    Case("5 Mbit/s, then 0.5", 5, later_mbit_per_s=0.5),
]


def make_song(songs: Path, path: Path) -> None:
    source = next(
        song for song in sorted(songs.iterdir()) if song.suffix in (".ogg", ".mp3", ".flac", ".opus")
    )
    cover = path.parents[1] / "cover.jpg"
    grain = "testsrc2=1400x1400,noise=alls=22"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", grain, "-frames", "1", "-q", "2", cover], check=True
    )
    inputs = ["-stream_loop", "-1", "-i", str(source), "-i", str(cover), "-map", "0:a", "-map", "1"]
    audio = ["-ar", "48000", "-ac", "2", "-sample_fmt", "s32", "-fs", str(SONG_BYTES)]
    picture = ["-c:v", "copy", "-disposition:v", "attached_pic", "-metadata", "title=Lossless"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *audio, *picture, path], check=True)
    print(f"{path.stat().st_size / 1e6:.1f} MB, with a cover of {cover.stat().st_size / 1e6:.1f} MB")


def watch(rig: Rig, link: Link, case: Case, to_the_end: bool) -> None:
    while True:
        frame = read_frames(rig.log)[-1]
        if case.later_mbit_per_s and frame.song_ms > 10_000:
            link.bits_per_s = case.later_mbit_per_s * 1e6
        if frame.phase == OVER or (not to_the_end and any(rig.folder.glob("tactus/songs/*.audio"))):
            return
        time.sleep(0.5)


def play(rig: Rig, daemon: Any, case: Case, watched: bool, to_the_end: bool) -> None:
    shutil.rmtree(rig.folder / "tactus", ignore_errors=True)
    link = Link(daemon, None, 0, case.mbit_per_s * 1e6, ROUND_TRIP_S)
    with rig.game(["--server", link.address, "--search", "lossless", "--autoplay"], SMALL_WINDOW) as game:
        start_s = (rig.first_frame_us(0, PLAYING) - rig.last_step_us("load")) / 1e6
        if watched:
            watch(rig, link, case, to_the_end)
        audio = (
            "Opus" if any("Opus copy is fetched" in entry["message"] for entry in game.log) else "original"
        )
    link.close()
    phases = [phase for phase, _ in itertools.groupby(frame.phase for frame in read_frames(rig.log))]
    pauses = phases.count(PAUSED) if watched else "-"
    print(f"{case.name:<34}{start_s:>6.2f} s{audio:>10}{pauses:>8}   {case.target}", flush=True)


def measure(rig: Rig, music: Path, long: bool) -> None:
    with rig.game([str(next(music.iterdir())), "--autoplay"], SMALL_WINDOW):
        rig.first_frame_us(0, PLAYING)  # fills the driver's shader cache
    heading = f"A round trip takes {ROUND_TRIP_S * 1000:.0f} ms"
    print(f"{heading:<34}{'start':>8}{'audio':>10}{'pauses':>8}   target")
    for number, case in enumerate(CASES + MORE_CASES * long):
        if case.is_first_time:
            shutil.rmtree(rig.folder / "daemon", ignore_errors=True)
        daemon: Any = Daemon(rig.programs / "tactusd", rig.folder / "daemon", libraries=[music])
        try:
            daemon.start().search("lossless")
            play(rig, daemon, case, watched=long or number == 0, to_the_end=long and number == 0)
        finally:
            daemon.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=Path("build/demo"))
    parser.add_argument("--programs", type=Path, default=Path("build"))
    parser.add_argument("--long", action="store_true", help="takes about ten minutes")
    arguments = parser.parse_args()
    with private_rig(arguments.programs) as rig:
        music = rig.folder / "music"
        music.mkdir()
        make_song(arguments.songs, music / "song.flac")
        measure(rig, music, arguments.long)


if __name__ == "__main__":
    main()
