"""Drum loops with known beats, in any format that ffmpeg writes."""

import subprocess

import numpy as np

RATE_HZ = 22050


def steady_beats(tempo=120, seconds=12, start=0.5):
    return np.arange(start, seconds - 0.3, 60 / tempo)


def drum_samples(beats):
    """A kick on each beat, a snare on every second one and a hi-hat between."""
    time = np.arange(RATE_HZ // 8) / RATE_HZ
    noise = np.random.default_rng(0).uniform(-1, 1, len(time))
    kick = 0.6 * np.sin(2 * np.pi * (55 * time + 2 * (1 - np.exp(-40 * time)))) * np.exp(-35 * time)
    snare, hat = 0.3 * noise * np.exp(-45 * time), 0.06 * np.diff(noise, prepend=0) * np.exp(-120 * time)
    hits = [(beat, kick + snare * (index % 2)) for index, beat in enumerate(beats)]
    hits += [((a + b) / 2, hat) for a, b in zip(beats, beats[1:], strict=False) if b - a < 1]
    samples = np.zeros(int((beats[-1] + 0.5) * RATE_HZ), "<f4")
    for start, sound in hits:
        samples[round(start * RATE_HZ) :][: len(sound)] += sound
    return samples


def write_drums(path, beats=None, *, options=(), **tags):
    """Returns the path."""
    samples = drum_samples(steady_beats() if beats is None else beats)
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["ffmpeg", "-v", "error", "-f", "f32le", "-ar", str(RATE_HZ), "-i", "-", *options]
    for name, text in tags.items():
        command += ["-metadata", f"{name}={text}"]
    subprocess.run([*command, path], input=samples.tobytes(), check=True)
    return path
