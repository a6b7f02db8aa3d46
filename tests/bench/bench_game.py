"""How long a player waits, and what a frame costs. The game runs in a real window, under Xvfb."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "end-to-end"))

from support.archive_standin import Archive
from support.daemon import Daemon, wait_until
from support.frame_log import PLAYING, read_frames, read_steps
from support.window import SEASONED, Game
from support.x11 import X11Desktop, start_xvfb

TRIES = 3
SONG_SECONDS = 240
PLAY_SECONDS = 6
# Mesa then takes every call but draws nothing, which leaves the game's own work and the driver's front end.
NO_DRAWING = {"GALLIUM_NOOP": "1"}


class TimedArchive(Archive):
    """Sends a song over two seconds, and notes when its last byte left."""

    last_byte_us = 0.0

    def answer(self, request: Any) -> None:
        def send_slowly(body: bytes, _fault: str) -> None:
            piece = len(body) // 40 + 1
            for start in range(0, len(body), piece):
                time.sleep(0.05)
                request.wfile.write(body[start : start + piece])
            self.last_byte_us = time.monotonic() * 1e6

        request.send_faulty_body = send_slowly
        super().answer(request)


class Rig:
    def __init__(self, programs: Path, folder: Path, display: str) -> None:
        self.programs, self.folder, self.display = programs, folder, display
        self.log = folder / "frames"

    def command(self, program: str, arguments: list[str], settings: dict[str, Any]) -> list[str]:
        self.log.unlink(missing_ok=True)
        chosen = {**SEASONED, "video.quality": "low", "game.frame_log": self.log, **settings}
        options = [word for key, value in chosen.items() for word in ("--set", f"{key}={value}")]
        return [str(self.programs / program), *arguments, *options]

    @contextmanager
    def game(self, arguments: list[str], settings: dict[str, Any]) -> Iterator[Any]:
        command = self.command("tactus", arguments, {"log.level": "debug", "log.format": "json", **settings})
        game = Game(command, X11Desktop(self.display), Path(tempfile.mkdtemp(dir=self.folder)))
        try:
            yield game
        finally:
            game.stop()
            game.release()

    def last_step_us(self, step: str, count: int = 1) -> float:
        return wait_until(lambda: read_steps(self.log, step)[count - 1 :], step)[-1]

    def first_frame_us(self, after_us: float, phase: int | None = None) -> float:
        def found() -> list[float]:
            later = (frame for frame in read_frames(self.log) if frame.clock_us > after_us)
            return [frame.clock_us for frame in later if phase in (None, frame.phase)]

        return wait_until(found, "a frame")[0]


@contextmanager
def private_rig(programs: Path) -> Iterator[Rig]:
    """With a display and a home folder of its own."""
    xvfb, display = start_xvfb()
    try:
        with tempfile.TemporaryDirectory() as folder:
            private = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder)
            os.environ.update(private, TACTUS_SOURCES="library,upload", ALSOFT_DRIVERS="null")
            yield Rig(programs.resolve(), Path(folder), display)
    finally:
        xvfb.terminate()


def launch_ms(rig: Rig) -> float:
    start_us = time.monotonic() * 1e6
    with rig.game([], {}):
        return (rig.first_frame_us(0) - start_us) / 1000


def from_second(song: Path, start_s: int) -> bytes:
    """Another song to the daemon, since it opens differently."""
    command = ["ffmpeg", "-v", "error", "-ss", str(start_s), "-i", str(song), "-c", "copy", "-f", "mp3", "-"]
    return subprocess.check_output(command)


def new_song_ms(rig: Rig, daemon: Any, archive: TimedArchive, audio: bytes, title: str) -> float:
    archive.add(title, "Bench", audio, fault="slow")
    with rig.game(["--server", str(daemon.address_file), "--search", title], {}):
        return (rig.first_frame_us(0, PLAYING) - archive.last_byte_us) / 1000


def cached_song_ms(rig: Rig, daemon: Any, title: str, kept_mb: int) -> tuple[float, float]:
    """Choosing the song and then Play, without the player's time between them; and a restart."""
    with rig.game(["--server", str(daemon.address_file)], {"game.kept_songs_mb": kept_mb}) as game:
        game.attach()
        game.type(title)
        game.choose(title)
        game.wait_screen("song")
        game.key("Return")
        run_us = rig.last_step_us("run")
        play_us = rig.last_step_us("ready") - rig.last_step_us("load") + rig.first_frame_us(run_us) - run_us
        restarts = []
        for count in range(1, TRIES + 1):
            game.desktop.press("BackSpace")
            restart_us = rig.last_step_us("restart", count)
            restarts.append(rig.first_frame_us(restart_us) - restart_us)
        return play_us / 1000, median(restarts) / 1000


def frame_costs(rig: Rig, song: Path, mode: str) -> tuple[float, float, Counter[str]]:
    """Milliseconds of CPU at the 99th percentile in the engine and in all, and who allocated meanwhile."""
    arguments = [str(song), "--autoplay", "--mode", mode, "--difficulty", "expert"]
    command = rig.command("bench/counted_game", arguments, {})
    env = {**os.environ, "DISPLAY": rig.display, **NO_DRAWING}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as game:
        rig.first_frame_us(0, PLAYING)
        time.sleep(PLAY_SECONDS + 3)
        game.terminate()
        notes = [line.split(maxsplit=1) for line in game.communicate()[0].splitlines()]
    frames = read_frames(rig.log)
    frames = [frame for frame in frames if frame.clock_us > frames[-1].clock_us - PLAY_SECONDS * 1e6]
    callers = Counter(
        Path(file).name for at, file in notes if frames[0].clock_us < int(at) < frames[-1].clock_us
    )
    engine = quantiles([frame.engine_cpu_us for frame in frames], n=100)[98]
    whole = quantiles([frame.engine_cpu_us + frame.draw_cpu_us for frame in frames], n=100)[98]
    return engine / 1000, whole / 1000, callers


def four_minute_mp3(songs: Path, folder: Path) -> Path:
    source = next(
        path for path in sorted(songs.iterdir()) if path.suffix in (".ogg", ".mp3", ".flac", ".opus")
    )
    song = folder / "song.mp3"
    loop = ["-stream_loop", "-1", "-i", str(source), "-ss", "30", "-t", str(SONG_SECONDS), "-vn"]
    subprocess.run(
        ["ffmpeg", "-v", "error", *loop, "-b:a", "192k", "-compression_level", "9", song], check=True
    )
    return song


def row(name: str, figure: str, target: str) -> None:
    print(f"{name:<58}{figure:>10}   {target}", flush=True)


def measure(rig: Rig, song: Path) -> None:
    row("The game at 1280x720, low quality; a four-minute MP3", "figure", "target")
    launch_ms(rig)  # fills the driver's shader cache, and makes the private server's key
    row("launch to the search screen", f"{median(launch_ms(rig) for _ in range(TRIES)):.0f} ms", "300 ms")
    with TimedArchive() as archive:
        daemon = Daemon(
            rig.programs / "tactusd", rig.folder / "daemon", {"sources": "archive", **archive.settings}
        )
        daemon.start()
        try:
            waits = [
                new_song_ms(rig, daemon, archive, from_second(song, start_s), title)
                for start_s, title in enumerate(("alpha", "bravo", "delta"))
            ]
            row(
                "a new song, from its last byte to the first frame of play",
                f"{median(waits):.0f} ms",
                "250 ms",
            )
            edit_ms = new_song_ms(rig, daemon, archive, from_second(song, 0)[:-50_000], "edit")
            row("the same for another edit of a song that is cached", f"{edit_ms:.0f} ms", "250 ms")
            kept, restart = cached_song_ms(rig, daemon, "alpha", 2048)
            row("a song that the game has kept, to play", f"{kept:.0f} ms", "150 ms")
            for path in (rig.folder / "tactus/songs").iterdir():
                path.unlink()
            row(
                "a song cached on the server, to play",
                f"{cached_song_ms(rig, daemon, 'alpha', 0)[0]:.0f} ms",
                "150 ms",
            )
            row("restart, to its first frame", f"{restart:.0f} ms", "one frame")
        finally:
            daemon.stop()
    for mode in ("tunnel", "road"):
        engine, whole, callers = frame_costs(rig, song, mode)
        row(f"{mode}: CPU a frame, 99th percentile (engine {engine:.2f} ms)", f"{whole:.2f} ms", "1 ms")
        row(
            f"{mode}: allocations by the game in {PLAY_SECONDS} s of play", str(callers.pop("tactus", 0)), "0"
        )
        print("    by libraries:", ", ".join(f"{name} {count}" for name, count in callers.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=Path("build/demo"))
    parser.add_argument("--programs", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    with private_rig(arguments.programs) as rig:
        measure(rig, four_minute_mp3(arguments.songs, rig.folder))


if __name__ == "__main__":
    main()
