"""Do levels feel made for their songs? Measures all eight levels of every song in a folder."""

import argparse
import bisect
import hashlib
import itertools
import json
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np

Json = dict[str, Any]

AUDIO = {".mp3", ".ogg", ".opus", ".flac", ".m4a", ".wav", ".aiff"}
RATES = {"easy": 1.0, "normal": 2.0, "hard": 3.0, "expert": 4.5}
PEAK_SECONDS = 6
SILENT_ENERGY = 0.01


@dataclass
class Played:
    """One level, with its song's timeline and what tests/bench/levels.c found."""

    timeline: Json
    found: Json

    def __post_init__(self) -> None:
        self.level = self.found["level"]
        self.objects = [thing for thing in self.level["objects"] if thing["kind"] != "marker"]
        self.times = [thing["time"] for thing in self.objects]
        self.beats = [beat["time"] for beat in self.level["beats"]]

    def between(self, start: float, end: float) -> list[float]:
        return self.times[bisect.bisect(self.times, start - 0.03) : bisect.bisect(self.times, end - 0.03)]

    def rhythm(self, start: float, end: float) -> set[int]:
        """In twelfths of a beat from the start, so that a drifting tempo does not count as another rhythm."""
        places = np.interp([start, *self.between(start, end)], self.beats, range(len(self.beats)))
        return {round(12 * (place - round(places[0]))) for place in places[1:]}


def timeline_of(song: Path, programs: Path, cache: Path) -> Path:
    """Analyses a song once for each build of the analyser."""
    daemon = programs / "tactusd"
    key = f"{song.resolve()} {song.stat().st_mtime_ns} {daemon.stat().st_mtime_ns}"
    path = cache / f"{song.stem}.{hashlib.sha256(key.encode()).hexdigest()[:12]}.json"
    if not path.exists():
        path.write_bytes(subprocess.check_output([daemon, "analyze", song], stderr=subprocess.DEVNULL))
    return path


def play(timeline: Path, programs: Path) -> list[Played]:
    lines = subprocess.check_output([programs / "bench/levels", timeline]).splitlines()
    song = json.loads(timeline.read_text())
    return [Played(song, json.loads(line)) for line in lines]


def with_a_sound(played: Played) -> Iterable[bool]:
    sounds = sorted(sound["time"] for sound in played.timeline["beats"] + played.timeline["onsets"])
    return (
        bisect.bisect(sounds, time + 0.025) > bisect.bisect(sounds, time - 0.025) for time in played.times
    )


def in_silence(played: Played) -> Iterable[bool]:
    energy = played.timeline["energy"]
    for time in played.times:
        at = int(time * energy["rate"])
        yield max(max(energy[band][at : at + 2]) for band in ("low", "mid", "high")) < SILENT_ENERGY


def shared_rhythm(played: Played) -> Iterable[float]:
    """Each section against the last one with its label, over the length of the shorter."""
    last: dict[str, Json] = {}
    for section in played.timeline["sections"] if played.beats else []:
        before = last.get(section["label"])
        last[section["label"]] = section
        if before:
            length = min(part["end"] - part["start"] for part in (before, section))
            first, second = (
                played.rhythm(part["start"], part["start"] + length) for part in (before, section)
            )
            if first or second:
                yield 2 * len(first & second) / (len(first) + len(second))


def follows_energy(played: Played) -> Iterable[float]:
    sections = [part for part in played.timeline["sections"] if part["end"] - part["start"] >= 4]
    energies = [part["energy"] for part in sections]
    rates = [
        len(played.between(part["start"], part["end"])) / (part["end"] - part["start"]) for part in sections
    ]
    if len(sections) >= 3 and np.ptp(energies) > 0.05 and np.ptp(rates) > 0:
        yield float(np.corrcoef(energies, rates)[0, 1])


def big_move_strength(played: Played) -> Iterable[float]:
    big, small = (
        [t["strength"] for t in played.objects if (abs(t.get("move", 0)) > 1) == wide]
        for wide in (True, False)
    )
    if big and small and fmean(small):
        yield fmean(big) / fmean(small)


def phrase_spans(played: Played) -> Iterable[tuple[float, float]]:
    return itertools.pairwise(phrase["start"] for phrase in played.level["phrases"])


def one_subdivision(played: Played) -> Iterable[bool]:
    for start, end in phrase_spans(played):
        if bisect.bisect(played.beats, end) - bisect.bisect(played.beats, start) >= 4:
            twelfths = {place % 12 for place in played.rhythm(start, end)}
            yield not (twelfths & {3, 6, 9} and twelfths & {4, 8})


def breathes(played: Played) -> Iterable[bool]:
    """The gap across a phrase's end is half a second, or longer than the usual gap inside it."""
    for start, end in phrase_spans(played):
        inside = played.between(start, end)
        after = played.between(end, end + 60)
        if len(inside) > 3 and after:
            yield after[0] - inside[-1] >= min(0.5, 1.2 * float(np.median(np.diff(inside))))


def peak_rate(played: Played) -> float:
    return max(len(played.between(time, time + PEAK_SECONDS)) for time in played.times) / PEAK_SECONDS


def steps(played: Played) -> set[tuple[int, int]]:
    places = np.interp(played.times, played.beats, range(len(played.beats)))
    return {
        (round(12 * place), t.get("move", t.get("lane")))
        for place, t in zip(places, played.objects, strict=True)
    }


def likeness_at_one_tempo(levels: list[Played]) -> Iterable[float]:
    steady = [played for played in levels if played.beats and played.level["difficulty"] == "normal"]
    for a, b in itertools.combinations(steady, 2):
        if a.level["mode"] == b.level["mode"] and abs(a.level["tempo"] - b.level["tempo"]) < 2:
            first, second = steps(a), steps(b)
            yield 2 * len(first & second) / (len(first) + len(second))


def rows(levels: list[Played]) -> Iterable[tuple[str, str, str]]:
    def mean(measure: Callable[[Played], Iterable[float]], form: str) -> str:
        values = [value for played in levels for value in measure(played)]
        return format(fmean(values), form) if values else "none"

    def worst(player: str) -> str:
        return f"{max(played.found[player] / played.found['bot'] for played in levels):.1%}"

    yield "objects within 25 ms of a beat or onset", mean(with_a_sound, ".2%"), "at least 99%"
    yield "objects in silence", str(sum(sum(in_silence(played)) for played in levels)), "0"
    yield "rhythm shared by a section's return", mean(shared_rhythm, ".0%"), "at least 80%"
    yield "objects a second against energy, r", mean(follows_energy, ".2f"), "well above 0"
    yield "strength of big moves' hits to others'", mean(big_move_strength, ".2f"), "above 1"
    yield "phrases in one subdivision", mean(one_subdivision, ".1%"), "nearly all"
    yield "phrases that end in a breath", mean(breathes, ".1%"), "nearly all"
    for mode in ("tunnel", "road"):
        names = {
            phrase["pattern"] for p in levels if p.level["mode"] == mode for phrase in p.level["phrases"]
        }
        yield f"patterns used, {mode}", str(len(names)), "at least 12"
    yield "shortest lead-in", f"{min(played.times[0] for played in levels):.2f} s", "2 s"
    yield "objects hidden 1.2 s ahead", str(sum(played.found["hidden"] for played in levels)), "0"
    for difficulty, rate in RATES.items():
        peaks = [peak_rate(played) for played in levels if played.level["difficulty"] == difficulty]
        low, high = np.percentile(peaks, [10, 90])
        yield (
            f"peak actions a second, {difficulty}",
            f"{median(peaks):.1f} ({low:.1f} to {high:.1f})",
            f"about {rate:g}",
        )
    likeness = list(likeness_at_one_tempo(levels))
    yield "most alike two songs at one tempo", f"{max(likeness):.0%}" if likeness else "none", "under 50%"
    yield "misses by the bot", str(sum(played.found["bot_misses"] for played in levels)), "0"
    yield "best idle score, of the bot's", worst("idle"), "under 10%"
    yield "best mashed score, of the bot's", worst("mash"), "under 10%"
    slowest = max(played.found["build_us"] / played.level["duration"] for played in levels)
    yield "slowest build, for four minutes", f"{slowest * 240 / 1000:.2f} ms", "under 5 ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=Path("build/demo"))
    parser.add_argument("--programs", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    cache = arguments.programs / "bench/timelines"
    cache.mkdir(parents=True, exist_ok=True)
    songs = sorted(path for path in arguments.songs.iterdir() if path.suffix.lower() in AUDIO)
    with ThreadPoolExecutor(2) as pool:
        by_song = pool.map(
            lambda song: play(timeline_of(song, arguments.programs, cache), arguments.programs), songs
        )
        levels = [played for song in by_song for played in song if played.times]
    if not levels:
        raise SystemExit(f"no playable songs in {arguments.songs}")
    print(f"Levels: {len(levels)} from {len(songs)} songs; rates are median (10th to 90th percentile)")
    for name, figure, target in [("", "figure", "target"), *rows(levels)]:
        print(f"  {name:42}{figure:>18}   {target}")


if __name__ == "__main__":
    main()
