"""The Python package on samples in memory, beside librosa's beat_track and the C library.

It ends with eight analyses at once under ThreadSanitizer.
"""

import argparse
import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

RATE_HZ = 22050  # librosa's own
SONG_S = 240
ROUNDS = 15
THREADS = 3


class Options(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_int) for name in ("rate_hz", "channels", "threads")),
        ("want_detail", ctypes.c_bool),
        *((name, ctypes.c_void_p) for name in ("detector", "settings")),
    ]


def analyse_in_c(library: ctypes.CDLL, new: Any, samples: Any) -> None:
    tactus, timeline = ctypes.c_void_p(), ctypes.c_void_p()
    assert not new(ctypes.byref(Options(RATE_HZ, 1, THREADS)), ctypes.byref(tactus))
    assert not library.tactus_push(
        tactus, ctypes.c_void_p(samples.ctypes.data), ctypes.c_size_t(len(samples))
    )
    assert not library.tactus_finish(tactus, ctypes.byref(timeline))
    library.tactus_free(tactus)


def milliseconds(work: Callable[[], object]) -> tuple[float, float]:
    """Wall time and CPU time."""
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - wall_s), 1000 * (time.process_time() - cpu_s)


def measure(song: Path) -> None:
    import librosa
    import tactus

    looped = ["ffmpeg", "-v", "error", "-stream_loop", "-1", "-i", str(song), "-t", str(SONG_S)]
    decoded = subprocess.check_output([*looped, "-ac", "1", "-ar", str(RATE_HZ), "-f", "f32le", "-"])
    samples, library = np.frombuffer(decoded, np.float32), ctypes.CDLL("build/libtactus.so")
    ways: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "beats alone": (
            lambda: tactus.analyze_beats(samples, RATE_HZ, threads=THREADS),
            lambda: analyse_in_c(library, library.tactus_new_for_beats, samples),
        ),
        "the whole timeline": (
            lambda: tactus.analyze(samples, RATE_HZ, threads=THREADS),
            lambda: analyse_in_c(library, library.tactus_new, samples),
        ),
    }
    print(f"Four minutes of {song.stem} in memory, best of {ROUNDS}")
    print(f"{'':28}{'wall ms':>8}{'CPU ms':>8}{'times librosa':>15}{'from C, ms':>12}{'slower than C':>15}")
    # Each has its turns apart, because librosa's threads spin for a while after it returns.
    timed = {
        name: np.min([[milliseconds(way) for way in pair] for _ in range(ROUNDS)], axis=0)
        for name, pair in ways.items()
    }
    peer_ms, peer_cpu_ms = np.min(
        [milliseconds(lambda: librosa.beat.beat_track(y=samples, sr=RATE_HZ)) for _ in range(ROUNDS)], axis=0
    )
    print(f"{'librosa, beats alone':28}{peer_ms:8.1f}{peer_cpu_ms:8.1f}")
    for name, ((wall_ms, cpu_ms), (c_ms, _)) in timed.items():
        times, slower = peer_ms / wall_ms, wall_ms / c_ms - 1
        print(f"{'tactus, ' + name:28}{wall_ms:8.1f}{cpu_ms:8.1f}{times:15.1f}{c_ms:12.1f}{slower:+15.1%}")
    print(f"{'target':28}{10:31}{'+5%':>27}")


def install_package(site: str) -> None:
    subprocess.run(["make", "-s", "python-module"], check=True)
    shutil.copy("build/python/_native.so", shutil.copytree("bindings/python/tactus", f"{site}/tactus"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, required=True)
    parser.add_argument("--measure", action="store_true", help="now running in librosa's Python")
    arguments = parser.parse_args()
    if arguments.measure:
        measure(
            min(
                path
                for path in arguments.songs.rglob("*")
                if path.suffix in (".ogg", ".mp3", ".flac", ".wav")
            )
        )
        return
    subprocess.run(["make", "-s", "build/librosa"], check=True)
    with tempfile.TemporaryDirectory() as site:
        install_package(site)
        command = ["build/librosa/bin/python", *sys.argv, "--measure"]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": site}, check=True)
    print("Eight analyses at once under ThreadSanitizer:", flush=True)
    subprocess.run(["make", "-s", "SANITIZE=thread", "build/thread/unit/test_tactus_threads.run"], check=True)


if __name__ == "__main__":
    main()
