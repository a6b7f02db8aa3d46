"""The catalogue: its scan beside aubiotrack, a player's wait, its size, and lists of 100,000 tracks."""

import argparse
import contextlib
import json
import os
import random
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from bench_analysis import AUDIO, ENCODINGS, SONG_S, ffmpeg
from bench_search import Song, make_up_songs
from serving import Server, tactusd

SONGS_A_CORE, PLAYER_SONGS, QUERIES_A_KIND, TARGET_MS = 10, 5, 200, 10
CORES = len(os.sched_getaffinity(0))


def get(server: Server, path: str) -> Any:
    with contextlib.closing(server.connect()) as connection:
        return json.loads(server.call(connection, path))


def wait_for(server: Server, condition: Callable[[Any], bool]) -> Any:
    with contextlib.closing(server.connect()) as connection:
        while not condition(state := json.loads(server.call(connection, "/v1/catalogue"))):
            time.sleep(0.05)
    return state


def is_analysed(state: Any) -> bool:
    return not state["indexing"] and state["analysis"]["waiting"] == 0


def four_minute_mp3(songs: Path, folder: Path) -> Path:
    song = min(path for path in songs.rglob("*") if path.suffix in AUDIO)
    options = f"-vn -t {SONG_S} -ar 44100 -ac 2 {ENCODINGS['mp3']}"
    ffmpeg("-stream_loop", "-1", "-i", song, *options.split(), folder / "song.mp3")
    return folder / "song.mp3"


def cut_songs(mp3: Path, folder: Path, numbers: range) -> list[Path]:
    """Each starts a little later, so none is another's recording."""
    folder.mkdir()
    outputs = [word for n in numbers for word in ("-ss", str(n / 10), "-c", "copy", str(folder / f"{n}.mp3"))]
    ffmpeg("-i", mp3, *outputs)
    return sorted(folder.iterdir())


def measure_scan(songs: list[Path], data: Path, options: list[str]) -> None:
    def aubio(song: Path) -> None:
        subprocess.run(
            ["aubiotrack", "-i", song], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
        )

    started, cpu_before = time.perf_counter(), sum(os.times()[2:4])
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(aubio, songs))
    theirs, their_cpu = len(songs) / (time.perf_counter() - started), sum(os.times()[2:4]) - cpu_before
    started, cpu_before = time.perf_counter(), sum(os.times()[2:4])
    with tactusd(data, "--library", songs[0].parent, *options) as server:
        assert wait_for(server, is_analysed)["analysis"]["done"] == len(songs)
        ours = len(songs) / (time.perf_counter() - started)
        time.sleep(0.5)  # for the children to end, so that their time is counted
    our_cpu = sum(os.times()[2:4]) - cpu_before
    print(f"Scanning {len(songs)} four-minute MP3s on {CORES} cores, start-up included")
    for name, rate, cpu in (("aubiotrack", theirs, their_cpu), ("tactusd", ours, our_cpu)):
        print(f"  {name:12}{rate:6.2f} songs a second{1000 * cpu / len(songs):6.0f} ms of CPU a song")
    print(f"  {ours / theirs:.2f} times aubiotrack (target: at least 1.5)")
    size_kb = (data / "catalogue.db").stat().st_size / 1000 / len(songs)
    print(f"The catalogue's file holds {size_kb:.0f} kB a song (target: under 80)")


def measure_player(library: Path, songs: list[Path], data: Path, options: list[str]) -> None:
    def wait_ms(server: Server, song: Path) -> float:
        audio = song.read_bytes()
        time.sleep(0.2)  # for the work on the song before to end
        with contextlib.closing(server.connect()) as connection:
            started = time.perf_counter()
            track = json.loads(server.call(connection, "/v1/tracks?priority=player", audio))
            server.call(connection, f"/v1/tracks/{track['id']}/timeline?priority=player")
            return 1000 * (time.perf_counter() - started)

    with tactusd(data / "idle") as server:
        idle = statistics.median(wait_ms(server, song) for song in songs)
    with tactusd(data / "busy", "--library", library, *options) as server:
        wait_for(server, lambda state: state["analysis"]["done"] > 0)
        busy = statistics.median(wait_ms(server, song) for song in songs)
        assert get(server, "/v1/catalogue")["analysis"]["waiting"] > 0, "the scan ended too soon"
    print(f"A new song: {idle:.0f} ms idle, {busy:.0f} ms in a scan, {busy / idle:.2f} times (target: 1.5)")


def make_up_catalogue(songs: list[Song], music: Path, data: Path, chance: random.Random) -> None:
    """Analysing them would take hours, so they are written in, as songs on an unmounted drive."""
    ids = [f"library-{chance.randbytes(12).hex()}" for _ in songs]
    with contextlib.closing(sqlite3.connect(data / "library.db")) as db, db:
        for number, (track, song) in enumerate(zip(ids, songs, strict=True)):
            db.execute(
                "INSERT INTO tracks (id, source, title, artist, album, duration, genre, track)"
                " VALUES (?, 0, ?, ?, ?, 240, ?, ?)",
                (track, *song, f"Genre {number // 20 % 30}", number % 10 + 1),
            )
            db.execute(
                "INSERT INTO files (path, stamp, id, on_other_device, found_us) VALUES (?, '', ?, 0, ?)",
                (f"{music}/{song.artist}/{song.album}/{number} {song.title}.mp3", track, number * 10**6),
            )
    with contextlib.closing(sqlite3.connect(data / "catalogue.db")) as db, db:
        for track in ids:
            recording, stars = chance.randbytes(32).hex(), bytes(chance.choices(range(5, 70), k=8))
            numbers = [chance.uniform(*bounds) for bounds in ((60, 600), (60, 200), (-30, -5), (0, 1))]
            db.execute(
                "INSERT INTO tracks (id, stamp, recording, sha256) VALUES (?, '', ?, '')", (track, recording)
            )
            db.execute(
                "INSERT INTO recordings VALUES (?, '', '', ?, ?, 4, ?, ?, ?, ?, 0.5, ?)",
                (recording, *numbers, chance.randrange(12), chance.randrange(2), stars),
            )


def query_kinds(server: Server, count: int, chance: random.Random) -> dict[str, Callable[[Song], str]]:
    def tracks(**filters: object) -> str:
        return "/v1/tracks?" + urlencode(filters)

    def sort() -> str:
        names = "artist title album path added duration tempo key energy stars random"
        return chance.choice(["", "-"]) + chance.choice(names.split())

    some = get(server, tracks(sort="random", limit=200))["tracks"]
    cursors = [
        get(server, tracks(sort="title", offset=chance.randrange(count // 2)))["next"] for _ in range(20)
    ]
    [root] = get(server, "/v1/folders")["folders"]
    return {
        "any sort, any offset": lambda _: tracks(sort=sort(), offset=chance.randrange(count)),
        "the same, 200 a page": lambda _: tracks(sort=sort(), offset=chance.randrange(count), limit=200),
        "by cursor": lambda _: tracks(sort="title", cursor=chance.choice(cursors)),
        "tempo and key": lambda _: tracks(
            min_tempo=chance.randint(60, 120), max_tempo=180, key=f"{chance.randint(1, 12)}A", sort=sort()
        ),
        "words, while typing": lambda song: tracks(q=song.title[: chance.randint(1, len(song.title))]),
        "artist": lambda song: tracks(artist=song.artist),
        "album and genre": lambda song: tracks(album=song.album, genre=f"Genre {chance.randrange(30)}"),
        "an album's songs": lambda _: tracks(album_id=chance.choice(some)["album_id"]),
        "the top folder": lambda _: tracks(folder=root["id"], offset=chance.randrange(count)),
        "like a song": lambda _: tracks(like=chance.choice(some)["id"]),
        "albums": lambda _: f"/v1/albums?offset={chance.randrange(count // 10)}",
        "albums by words": lambda song: "/v1/albums?" + urlencode({"q": song.album}),
        "artists of a genre": lambda _: f"/v1/artists?genre=Genre+{chance.randrange(30)}",
        "progress": lambda _: "/v1/catalogue",
    }


def measure_lists(count: int, folder: Path) -> None:
    chance = random.Random(1)
    songs = make_up_songs(count, chance)
    options: list[str | Path] = ["--library", folder / "music", "--set=library.analyze=false"]
    with tactusd(folder / "data", *options) as server:
        wait_for(server, lambda state: not state["indexing"])
    (folder / "data/address").unlink()
    make_up_catalogue(songs, folder / "music", folder / "data", chance)
    with tactusd(folder / "data", *options) as server, contextlib.closing(server.connect()) as connection:
        started = time.perf_counter()
        total = get(server, "/v1/tracks?analyzed=true")["total"]
        print(f"Lists of {total:,} tracks, the first {time.perf_counter() - started:.1f} s after a start")
        wait_for(server, lambda state: not state["indexing"])
        print(f"{'':24}{'median':>10}{'p99':>10}{'CPU':>10}  (target: p99 under {TARGET_MS} ms)")
        for kind, make_query in query_kinds(server, count, chance).items():
            times, cpu_before = [], cpu_seconds(server.pid)
            for path in map(make_query, chance.choices(songs, k=QUERIES_A_KIND)):
                started = time.perf_counter()
                server.call(connection, path)
                times.append(time.perf_counter() - started)
            cpu = (cpu_seconds(server.pid) - cpu_before) / len(times)
            figures = (statistics.median(times), sorted(times)[len(times) * 99 // 100 - 1], cpu)
            print(f"  {kind:22}" + "".join(f"{1000 * figure:7.1f} ms" for figure in figures))
        memory_kb = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
        print(f"  the daemon holds {int(memory_kb) / 1024:.0f} MB")


def cpu_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, required=True)
    parser.add_argument("--tracks", type=int, default=100_000)
    parser.add_argument("--set", action="append", default=[], help="a setting for the daemon that scans")
    arguments = parser.parse_args()
    options = [f"--set={setting}" for setting in arguments.set]
    with tempfile.TemporaryDirectory() as temporary:
        folder, count = Path(temporary), SONGS_A_CORE * CORES
        mp3 = four_minute_mp3(arguments.songs, folder)
        measure_scan(cut_songs(mp3, folder / "scanned", range(count)), folder / "scan", options)
        cut_songs(mp3, folder / "scanned/more", range(count, 2 * count))
        played = cut_songs(mp3, folder / "played", range(2 * count, 2 * count + PLAYER_SONGS))
        measure_player(folder / "scanned", played, folder, options)
        measure_lists(arguments.tracks, folder)


if __name__ == "__main__":
    main()
