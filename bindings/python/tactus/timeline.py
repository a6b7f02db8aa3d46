"""The result of an analysis, as arrays in the shapes that mir_eval takes. Times are seconds."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
TONICS = {  # each is spelt as the key with fewer sharps or flats
    "major": ("C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"),
    "minor": ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"),
}
DRUMS = ("kick", "snare", "hat")

# The structs of tactus.h.
EVENT = np.dtype(
    [("time", "f8"), ("kind", "i4"), ("strength", "f4")], align=True
)  # a beat, onset or drum hit
SECTION = np.dtype([("span", "f8", 2), ("label", "S8"), ("energy", "f4")], align=True)
NOTE = np.dtype([("span", "f8", 2), ("pitch", "f4"), ("strength", "f4")], align=True)


@dataclass(frozen=True)
class Key:
    tonic: int  # semitones from C
    mode: str  # "major" or "minor"
    confidence: float

    def __str__(self) -> str:
        return f"{TONICS[self.mode][self.tonic]} {self.mode}"


@dataclass(frozen=True, eq=False)
class Melody:
    intervals: Floats  # a row of start and end for each note
    pitches: Floats  # MIDI numbers
    strengths: Floats

    @property
    def frequencies(self) -> Floats:
        return np.asarray(440 * 2 ** ((self.pitches - 69) / 12))


@dataclass(frozen=True, eq=False)
class Sections:
    intervals: Floats
    labels: list[str]  # the same label is the same music again
    energies: Floats


@dataclass(frozen=True, eq=False)
class Rhythm:
    duration: float
    tempo: float  # beats a minute; 0 when there are no beats
    meter: int  # the commonest number of beats in a bar
    confidence: float
    beats: Floats
    bar_positions: NDArray[np.int64]  # of each beat; 1 is the downbeat

    @property
    def downbeats(self) -> Floats:
        return self.beats[self.bar_positions == 1]


@dataclass(frozen=True, eq=False)
class Timeline(Rhythm):
    loudness: float  # LUFS
    key: Key | None
    onsets: Floats
    sections: Sections
    melody: Melody
    drums: dict[str, Floats]  # the times of "kick", "snare" and "hat"
    energy: Floats  # rows for the low, mid and high band
    energy_rate: int  # columns a second


def decimals(values: NDArray[Any]) -> Floats:
    """The library rounds to 0.001, which a 32-bit float holds only nearly."""
    return values.astype(float).round(3)


def rhythm_from(members: dict[str, Any]) -> Rhythm:
    beats = np.frombuffer(members["beats"], EVENT)
    return Rhythm(
        duration=members["duration"],
        tempo=members["tempo"],
        meter=members["meter"],
        confidence=round(members["confidence"], 3),
        beats=beats["time"].copy(),
        bar_positions=beats["kind"].astype(np.int64),
    )


def timeline_from(members: dict[str, Any]) -> Timeline:
    onsets, drums = (np.frombuffer(members[name], EVENT) for name in ("onsets", "drums"))
    sections, notes = np.frombuffer(members["sections"], SECTION), np.frombuffer(members["melody"], NOTE)
    has_key, tonic, is_minor, key_confidence = members["key"]
    return Timeline(
        **vars(rhythm_from(members)),
        loudness=round(members["loudness"], 3),
        key=Key(tonic, "minor" if is_minor else "major", round(key_confidence, 3)) if has_key else None,
        onsets=np.unique(onsets["time"]),
        sections=Sections(
            sections["span"].copy(), sections["label"].astype(str).tolist(), decimals(sections["energy"])
        ),
        melody=Melody(notes["span"].copy(), decimals(notes["pitch"]), decimals(notes["strength"])),
        drums={name: drums["time"][drums["kind"] == kind] for kind, name in enumerate(DRUMS)},
        energy=decimals(np.array([np.frombuffer(band, "f4") for band in members["energy"]])),
        energy_rate=members["energy_rate"],
    )
