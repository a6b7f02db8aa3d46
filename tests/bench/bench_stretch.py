"""At other speeds, do real songs keep their pitch, and do their sounds start on time?"""

import argparse
import subprocess
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Curve: TypeAlias = NDArray[np.float64]

SPEEDS = (50, 60, 70, 80, 90, 150, 200)
FROM_S, LENGTH_S, PART_S = 30, 16, 4
REACH = 80  # milliseconds or cents, either way
CENTS = np.arange(4800)  # up from 200 Hz


def played(tool: Path, song: Path, speed: int) -> tuple[Curve, float]:
    data = subprocess.check_output([tool, song, str(speed), str(FROM_S), str(LENGTH_S)])
    values = np.frombuffer(data, "<f4").astype(np.float64)
    return values[1::2] + values[2::2], values[0]


def spectrum(samples: Curve, rate_hz: float) -> Curve:
    size = 8192
    frames = samples[: len(samples) // size * size].reshape(-1, size) * np.hanning(size)
    level = np.log(np.abs(np.fft.rfft(frames, 2 * size)).mean(0) + 1e-9)
    curve = np.interp(200 * 2 ** (CENTS / 1200), np.fft.rfftfreq(2 * size, 1 / rate_hz), level)
    return np.asarray(curve - np.convolve(np.pad(curve, 100, "edge"), np.ones(201) / 201, "valid"))


def onsets(samples: Curve, rate_hz: float, speed: int) -> Curve:
    """For each millisecond of the song, how much louder the next 10 ms are than the last 20."""
    total = np.cumsum(np.diff(samples) ** 2)
    at = np.arange(1000 * LENGTH_S) * rate_hz / (10 * speed)
    before, now, after = (
        np.interp(at + ms * rate_hz / 1000, np.arange(len(total)), total) for ms in (-20, 0, 10)
    )
    return np.asarray(np.maximum(np.log((2 * (after - now) + 1e-6) / (now - before + 1e-6)), 0))


def shift(wanted: Curve, found: Curve) -> int:
    inner = wanted[REACH:-REACH]
    return int(np.correlate(found, inner - inner.mean(), "valid").argmax()) - REACH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=Path("build/demo"))
    parser.add_argument("--programs", type=Path, default=Path("build"))
    options = parser.parse_args()
    tool = options.programs / "bench/stretch"
    songs = sorted(
        path for path in options.songs.iterdir() if path.suffix in (".mp3", ".ogg", ".opus", ".flac")
    )
    cents: dict[int, list[int]] = {speed: [] for speed in SPEEDS}
    late_ms: dict[int, list[int]] = {speed: [] for speed in SPEEDS}
    for song in songs:
        plain = played(tool, song, 100)
        pitches, starts = spectrum(*plain), onsets(*plain, 100).reshape(-1, 1000 * PART_S)
        for speed in SPEEDS:
            stretched = played(tool, song, speed)
            cents[speed].append(shift(pitches, spectrum(*stretched)))
            late_ms[speed] += map(shift, starts, onsets(*stretched, speed).reshape(starts.shape))

    print(f"{len(songs)} songs against themselves at full speed; times are the song's, for each {PART_S} s")
    print(f"{'Speed':<8}{'worst pitch, cents':>20}{'median late, ms':>17}{'9 in 10 within':>16}  target")
    for speed in SPEEDS:
        worst, within = np.abs(cents[speed]).max(), np.percentile(np.abs(late_ms[speed]), 90)
        figures = f"{worst:>20}{np.median(late_ms[speed]):>+17.0f}{within:>16.0f}"
        print(f"{f'{speed}%':<8}{figures}  5 cents; well inside a perfect hit's 45 ms")


if __name__ == "__main__":
    main()
