"""Beats, bars, key, melody, drums and sections of a song."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .timeline import Key, Melody, Rhythm, Sections, Timeline, rhythm_from, timeline_from

__all__ = ["Key", "Melody", "Rhythm", "Sections", "Timeline", "analyze", "analyze_beats"]

Audio: TypeAlias = str | os.PathLike[str] | ArrayLike


def analyze(
    audio: Audio,
    rate: float | None = None,
    *,
    detector: str = "net",
    settings: Mapping[str, float] | None = None,
    threads: int = 3,
) -> Timeline:
    """Analyses a file, or samples at `rate` a second. Other Python threads run meanwhile.

    Samples are floats with a full scale of 1, or integers of 8, 16 or 32 bits. With two axes, the shorter is
    the channels. `settings` holds analysis settings, such as {"tracker.tempo_hint": 170}. `threads` is the
    most to use; give 1 when you analyse many songs side by side. Bad audio or options raise ValueError.
    """
    return timeline_from(run(audio, rate, (False, detector, threads, tuple((settings or {}).items()))))


def analyze_beats(
    audio: Audio,
    rate: float | None = None,
    *,
    detector: str = "net",
    settings: Mapping[str, float] | None = None,
    threads: int = 3,
) -> Rhythm:
    """Finds the same beats, bars and tempo as `analyze`, and nothing else, which is quicker."""
    return rhythm_from(run(audio, rate, (True, detector, threads, tuple((settings or {}).items()))))


def run(audio: Audio, rate: float | None, options: "_native.Options") -> dict[str, Any]:
    if isinstance(audio, str | bytes | os.PathLike):
        if rate is not None:
            raise ValueError("a file has its own rate, so give none")
        with open(audio, "rb") as file:
            return _native.analyze_file(file.fileno(), options)
    if rate is None or rate != int(rate):
        raise ValueError("samples need their rate, as a whole number of samples a second")
    samples = as_floats(audio)
    if samples.ndim == 1:
        samples = samples[:, None]
    if samples.ndim != 2:
        raise ValueError(f"samples have one axis or two, not {samples.ndim}")
    by_frame = samples.T if 0 < samples.shape[0] < samples.shape[1] else samples
    planar = by_frame.flags.f_contiguous
    contiguous = by_frame.T if planar else np.ascontiguousarray(by_frame)
    return _native.analyze_samples(contiguous, int(rate), by_frame.shape[1], planar, options)


def as_floats(audio: ArrayLike) -> NDArray[np.float32]:
    samples = np.asarray(audio)
    kind, size = samples.dtype.kind, samples.dtype.itemsize
    if kind == "f":
        return np.require(samples, np.float32, "A")
    if kind not in "iu" or size > 4:
        raise ValueError(f"samples of type {samples.dtype} have no known full scale; give floats")
    scaled = samples.astype(np.float32) / np.float32(2 ** (8 * size - 1))
    return scaled - np.float32(1) if kind == "u" else scaled
