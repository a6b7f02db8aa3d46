"""Each codec and length through each interface, from nothing cached to the answer."""

import argparse
import importlib
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "end-to-end"))

from bench_analysis import AUDIO, ENCODINGS, SONG_S, encode, ffmpeg
from bench_python import install_package
from support.daemon import Daemon, wait_until

COLUMNS = (
    "analyze",
    "CSV",
    "Python",
    "upload",
    "library",
    "Spotify",
    "features",
    "export",
    "board",
    "Opus starts",
    "game",
)
MIX_S = 3 * 3600
LONGEST_BOARD_S = 1800
OPUS_START_BYTES = 60_000  # five seconds
ROUNDS = 2  # the best is shown; a mix takes long enough to be timed once


def elapsed_ms(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def after_a_pause(work: Callable[[], object]) -> float:
    time.sleep(1.2)  # as between a person's requests, in which the daemon readies its next child
    return elapsed_ms(work)


def run_ms(*command: str | Path) -> float:
    return elapsed_ms(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))


def library_ms(song: Path, seconds: int, data: Path) -> list[float]:
    daemon = Daemon("build/tactusd", data, {"library.analyze": False}, libraries=[song.parent]).start()
    try:
        listed = wait_until(lambda: daemon.search("")["tracks"], "the library")[0]
        hits = daemon.get_json("/spotify/v1/search", q=listed["title"], type="track")
        track, spotify_id = listed["id"], hits["tracks"]["items"][0]["id"]

        def fetch(path: str, most_bytes: int | None = None) -> None:
            with daemon.get(path, stream=True) as reply:
                reply.raise_for_status()
                reply.raw.read(most_bytes)

        first_ms = after_a_pause(lambda: fetch(f"/v1/tracks/{track}/timeline?wait=600"))
        later_ms = [
            after_a_pause(lambda: fetch(f"/spotify/v1/audio-analysis/{spotify_id}")),
            elapsed_ms(lambda: fetch(f"/spotify/v1/audio-features/{spotify_id}")),
            elapsed_ms(lambda: fetch(f"/v1/tracks/{track}/timeline?format=midi")),
            elapsed_ms(lambda: fetch(f"/v1/tracks/{track}/scores?difficulty=expert"))
            if seconds <= LONGEST_BOARD_S
            else math.nan,
            after_a_pause(lambda: fetch(f"/v1/tracks/{track}/opus", OPUS_START_BYTES)),
        ]
        return [first_ms, *later_ms]
    finally:
        daemon.stop()


def upload_ms(song: Path, data: Path) -> float:
    daemon = Daemon("build/tactusd", data).start()
    try:
        with song.open("rb") as audio:
            return after_a_pause(lambda: daemon.upload(audio))
    finally:
        daemon.stop()


def measure(source: Path, seconds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(XDG_DATA_HOME=name, XDG_CONFIG_HOME=name)
        song = Path(name, "music", source.name)
        song.parent.mkdir()
        # Looped packets keep the first one's place in FLAC, so it is encoded again.
        coding = ("-compression_level", "0") if source.suffix == ".flac" else ("-c", "copy")
        looped = source.with_suffix(".wav") if source.suffix == ".flac" else source
        ffmpeg("-stream_loop", "-1", "-i", looped, "-t", str(seconds), *coding, song)
        return [
            run_ms("build/tactusd", "analyze", song),
            run_ms("build/tactusd", "analyze", song.parent, "--format", "csv"),
            elapsed_ms(lambda: sys.modules["tactus"].analyze(song)),
            upload_ms(song, Path(name, "uploads")),
            *library_ms(song, seconds, Path(name, "data")),
            run_ms("build/tactus", song, "--print-level"),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, required=True)
    parser.add_argument(
        "--seconds", type=int, nargs="+", default=[10, SONG_S, MIX_S], help="a long mix is timed as MP3 alone"
    )
    parser.add_argument("--codecs", nargs="+", default=[*ENCODINGS, "wav"])
    arguments = parser.parse_args()
    song = max(path for path in arguments.songs.rglob("*") if path.suffix.lower() in AUDIO)
    print(f"Milliseconds to the answer for {song.stem}; the game's is a file to its level")
    print("Spotify is its audio analysis. The features, export and board are of a song that is analysed.")
    print(f"{'':14}", *(f"{name:>12}" for name in COLUMNS))
    with tempfile.TemporaryDirectory() as name:
        encode(song, Path(name))
        install_package(name)
        sys.path.append(name)
        importlib.import_module("tactus")
        for seconds in arguments.seconds:
            for codec in arguments.codecs if seconds < MIX_S else ["mp3"]:
                rounds = ROUNDS if seconds <= SONG_S else 1
                runs = [measure(Path(name, f"song.{codec}"), seconds) for _ in range(rounds)]
                figures = map(min, zip(*runs, strict=True))
                print(f"{seconds:6} s {codec:5}", *(f"{figure:12.0f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
