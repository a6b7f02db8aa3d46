"""The usual measure of a beat tracker, as mir_eval defines it."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Beats: TypeAlias = NDArray[np.float64]  # a row for each: seconds, and the place in the bar or 0

SKIPPED_S = 5


def parse_beats(text: str) -> Beats:
    rows = [[*map(float, line.split()), 0][:2] for line in text.splitlines() if line.strip()]
    return np.array(rows).reshape(-1, 2)


def read_beats(path: Path) -> Beats:
    return parse_beats(path.read_text(encoding="utf-8-sig"))


def f_measure(truth: NDArray[np.float64], found: NDArray[np.float64], window_s: float) -> float:
    """Beats lie more than two windows apart, so each can match only its nearest."""
    truth, found = truth[truth >= SKIPPED_S], found[found >= SKIPPED_S]
    if len(truth) == 0 or len(found) == 0:
        return 0
    nearest = found[np.searchsorted((found[1:] + found[:-1]) / 2, truth)]
    hits = len(np.unique(nearest[np.abs(nearest - truth) <= window_s]))
    return 2 * hits / (len(truth) + len(found))


def scores(truth: Beats, found: Beats) -> tuple[float, float, float]:
    """F within 70 ms, F within 25 ms, and downbeat F, which is NaN where the truth has no bars."""
    downbeats = truth[truth[:, 1] == 1, 0]
    return (
        f_measure(truth[:, 0], found[:, 0], 0.07),
        f_measure(truth[:, 0], found[:, 0], 0.025),
        f_measure(downbeats, found[found[:, 1] == 1, 0], 0.07) if len(downbeats) else np.nan,
    )
