"""The file that the setting game.frame_log names. Its times are microseconds of time.monotonic."""

from pathlib import Path
from typing import NamedTuple

NO_RUN, COUNT_IN, PLAYING, PAUSED, OVER = range(5)


class Frame(NamedTuple):
    clock_us: float
    phase: float
    song_ms: float
    engine_cpu_us: float
    draw_cpu_us: float


def read_lines(path: Path, kind: str) -> list[list[float]]:
    whole_lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [list(map(float, rest)) for first, *rest in map(str.split, whole_lines) if first == kind]


def read_frames(path: Path) -> list[Frame]:
    return [Frame(*numbers) for numbers in read_lines(path, "frame")]


def read_steps(path: Path, step: str) -> list[float]:
    return [clock_us for (clock_us,) in read_lines(path, step)]
