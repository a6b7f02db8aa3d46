"""A music folder as people have them: tagged albums in artists' folders, each with a cover of its own."""

import colorsys
import itertools
import struct
import wave
import zlib
from dataclasses import dataclass

import numpy as np
from mutagen.id3 import APIC, TALB, TCON, TIT2, TPE1, TRCK
from mutagen.wave import WAVE

from .drums import RATE_HZ, drum_samples, steady_beats

ARTISTS = [
    "Ada Vale",
    "Bitter Lemons",
    "Céleste",
    "Dune Patrol",
    "Echo Harbour",
    "Fern & Flint",
    "Glasshouse",
]
ARTISTS += ["Hana Mori", "Iron Orchard", "Juno Park", "Kestrel", "Low Tide Choir", "Mirage 84", "Northbound"]
GENRES = ["Ambient", "Disco", "Folk", "Jazz", "Rock", "Synthwave"]
FIRST_WORDS = (
    "Amber Blue Cold Distant Early Faded Golden Hollow Idle Last Midnight Neon Open Paper Quiet".split()
)
FIRST_WORDS += "Red Silver Tidal Velvet Wild".split()
SECOND_WORDS = (
    "Arcade Bloom Canyon Drift Engines Fields Garden Hours Island Lights Motel Orbit Parade".split()
)
SECOND_WORDS += "Rivers Signal Trains Valley Waves Years".split()


@dataclass
class Album:
    name: str
    artist: str
    genre: str
    titles: list
    paths: list
    cover: np.ndarray  # rows of red, green and blue bytes


def cover_art(number, side=64):
    """Shapes in three colours, unlike for each number."""
    random = np.random.default_rng(number)
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    hue, turn, (a, b) = number * 0.381, random.uniform(0, np.pi), random.uniform(-0.4, 0.4, 2)
    dark, middle, light = (
        np.array(colorsys.hsv_to_rgb((hue + shift) % 1, saturation, value))
        for shift, saturation, value in [
            (0, 0.8, 0.28),
            (0.07, 0.75, 0.88),
            (random.uniform(0.1, 0.5), 0.35, 1),
        ]
    )
    radius, along = np.hypot(x - a, y - b), x * np.cos(turn) + y * np.sin(turn)
    ground, figure = [
        (np.sin(radius * 16) / 16, 0.22 - radius),
        (np.sin(along * 9) / 9, 0.5 - radius),
        (
            y - 0.2 - 0.25 * np.sin(x * 4 + turn),
            np.minimum(0.38 - np.hypot(x - a, y + 0.3), 0.2 + 0.25 * np.sin(x * 4 + turn) - y),
        ),
        (np.sin(x * 6.3) * np.sin(y * 6.3) / 6, 0.55 - abs(x) - abs(y)),
        (np.sin(np.arctan2(y - b, x - a) * 9) * radius / 9, 0.1 - abs(radius - 0.4)),
        (y + 0.3 - abs(x - a) * 1.2, np.minimum(y + 0.3 - abs(x - a) * 1.2, 0.05 * np.sin(x * 25) - y)),
        (np.sin(y * 14 + 2 * np.sin(x * 3 + turn)) / 14, 0.12 - abs(along - a)),
    ][(number + number // 14 * 3) % 7]
    if number % 3 == 0:
        dark, light = light, dark
    picture = dark * (1 - 0.25 * y[..., None])
    for shape, colour in [(ground, middle * (0.85 + 0.15 * along[..., None])), (figure, light)]:
        picture += (colour - picture) * np.clip(shape * side / 2 + 0.5, 0, 1)[..., None]
    return (np.clip(picture, 0, 1) * 255).astype(np.uint8)


def png(picture):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = struct.pack(">IIBBBBB", picture.shape[1], picture.shape[0], 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in picture))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def write_song(path, tempo, seconds, tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes((drum_samples(steady_beats(tempo, seconds)) * 30000).astype("<i2").tobytes())
    song = WAVE(path)
    song.add_tags()
    for tag in tags:
        song.tags.add(tag)
    song.save()


def write_collection(folder, sizes, seconds=lambda album: 3, cover_side=64, first=0):
    """An album for each size. Every song is a drum loop at a tempo of its own."""
    names = [" ".join(pair) for pair in itertools.product(FIRST_WORDS, SECOND_WORDS)]
    np.random.default_rng(1).shuffle(names)
    names = itertools.cycle(names[first * 13 :])
    albums = []
    for number, size in enumerate(sizes, first):
        artist, genre = ARTISTS[number * 5 % len(ARTISTS)], GENRES[number % len(GENRES)]
        album = Album(
            next(names), artist, genre, [next(names) for _ in range(size)], [], cover_art(number, cover_side)
        )
        cover = APIC(mime="image/png", type=3, data=png(album.cover))
        for track, title in enumerate(album.titles, 1):
            album.paths.append(folder / artist / album.name / f"{track} {title}.wav")
            texts = {TIT2: title, TPE1: artist, TALB: album.name, TCON: genre, TRCK: str(track)}
            tags = [cover, *(frame(encoding=3, text=text) for frame, text in texts.items())]
            write_song(
                album.paths[-1], 90 + (number * 17 + track * 29) % 70 + number / 100, seconds(number), tags
            )
        albums.append(album)
    return albums
