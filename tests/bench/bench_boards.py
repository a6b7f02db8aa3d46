"""How long a four-minute replay takes to check, and a board to answer among a million scores.

Times are a client's, over TLS on loopback, and a score's includes writing it to the disk.
"""

import argparse
import contextlib
import json
import os
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from serving import TACTUSD, Server, tactusd

AUDIO = {".mp3", ".ogg", ".opus", ".flac", ".m4a", ".wav", ".aiff"}
SONG_SECONDS, RUNS, ASKS = 240, 30, 200
SCORES, PLAYERS, COURSES = 1_000_000, 1000, 4000
STEER_MS = 10
REPLAY_TARGET_MS, BOARD_TARGET_MS = 20, 5

# Half of the scores are on the real course, where each player's first is their best. The rest are on others.
FILL = f"""
WITH RECURSIVE n(i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < {SCORES - 1})
INSERT INTO scores (recording, mode, difficulty, fix, course, track_id, player_id, time, points, accuracy,
    rank, max_combo, fingerprint, is_best, took_from, size)
SELECT :recording, 'tunnel', 'expert', '',
    iif(i % 2, printf('%064d', i / 2 / {PLAYERS} * 8 + i / 2 % 8), :course),
    :track, 2 + i / 2 % {PLAYERS}, 0, {SCORES} - i, 0.9, 'A', 99, printf('%032d', i),
    i % 2 OR i < 2 * {PLAYERS}, 0, 0
FROM n
"""


def four_minutes(songs: Path, folder: Path) -> Path:
    song = min(path for path in songs.rglob("*") if path.suffix.lower() in AUDIO)
    looped = folder / "song.flac"
    command: list[str | Path] = [
        "ffmpeg",
        "-v",
        "error",
        "-stream_loop",
        "-1",
        "-i",
        song,
        "-vn",
        "-t",
        str(SONG_SECONDS),
        looped,
    ]
    subprocess.run(command, check=True)
    return looped


def runs(song: Path, mode: str) -> list[bytes]:
    """The bot's run on expert, each a little later than the one before, so that all are different."""
    file = song.with_name("bot.replay")
    play: list[str | Path] = [
        TACTUSD.with_name("tactus"),
        song,
        "--headless",
        "--autoplay",
        f"--mode={mode}",
        "--difficulty=expert",
    ]
    subprocess.run(
        [*play, "--record", file],
        check=True,
        stdout=subprocess.DEVNULL,
        env={"HOME": str(song.parent), "TACTUS_SOURCES": "library,upload"},
    )
    lines = file.read_text().replace("autoplay=1", "autoplay=0").split("\n")
    delay, key = lines[3].split("p")
    return [
        "\n".join([*lines[:3], f"{int(delay) + late}p{key}", *lines[4:]]).encode()
        for late in range(-RUNS // 2, RUNS // 2 + 1)
        if late
    ]


def with_mouse(replay: bytes) -> bytes:
    """The same run steered with a trembling mouse, which fills a replay as much as play can."""
    lines = replay.decode().split("\n")
    inputs, now, steering, held = [], 0, 0, {"0": 0, "1": 0}
    for line in lines[3:-5]:
        delay, kind, key = int(line[:-2]), line[-2], line[-1]
        for moment in range(now + STEER_MS, now + delay, STEER_MS):
            inputs.append((moment, f"s{steering + moment % 7}"))
        now += delay
        if key in held:
            held[key] = kind == "p"
            steering = 750 * (held["1"] - held["0"]) or (0 if kind == "r" else -steering)
        inputs.append((now, f"s{steering}" if key in held else kind + key))
    written = [
        f"{moment - before}{action}"
        for (before, _), (moment, action) in zip([(0, "")] + inputs, inputs, strict=False)
    ]
    return "\n".join([*lines[:2], str(len(written)), *written, *lines[-5:]]).encode()


def cpu_ms(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return 1000 * (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def report(what: str, server: Server, path: str, bodies: Iterable[bytes | None], target_ms: int = 0) -> None:
    connection = server.connect()
    server.call(connection, "/v1/health")
    times, cpu_before = [], cpu_ms(server.pid)
    for body in bodies:
        start = time.perf_counter()
        server.call(connection, path, body)
        times.append(1000 * (time.perf_counter() - start))
    cpu = (cpu_ms(server.pid) - cpu_before) / len(times)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    verdict = f"  {'under' if median < target_ms else 'MISSES'} {target_ms} ms" if target_ms else ""
    print(f"{what:<62}{median:8.1f}{slow:8.1f}{cpu:12.1f}{verdict}")


def fill(database: Path, names: dict[str, str]) -> None:
    with contextlib.closing(sqlite3.connect(database)) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        rows = [(2 + n, f"joined.{n}", f"Player {n}", str(n)) for n in range(PLAYERS)]
        db.executemany("INSERT INTO players VALUES (?, ?, ?, ?, 0, 0)", rows)
        db.execute(FILL, names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, required=True)
    songs = parser.parse_args().songs
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        song = four_minutes(songs, folder)
        with tactusd(folder / "data") as server:
            track = json.loads(server.call(server.connect(), "/v1/tracks", song.read_bytes()))["id"]
            scores = f"/v1/tracks/{track}/scores"
            board = json.loads(server.call(server.connect(), f"{scores}?difficulty=expert"))
        fill(
            folder / "data/tactus.db",
            {"track": track, "course": board["course"], "recording": board["recording"]},
        )
        tunnel, road = runs(song, "tunnel"), runs(song, "road")
        mouse = [with_mouse(replay) for replay in road[1::2]]
        with tactusd(folder / "data") as server:
            print(f"Among {SCORES:,} scores of {PLAYERS:,} players on {COURSES:,} courses")
            print(f"{'milliseconds':<62}{'median':>8}{'95%':>8}{'server CPU':>12}")
            server.call(server.connect(), f"{scores}?mode=road&difficulty=expert")
            for what, replays in {
                "tunnel": tunnel,
                "road with keys": road[::2],
                "road with a mouse": mouse,
            }.items():
                label = f"a four-minute replay, {what} ({len(replays[0]) // 1000} kB)"
                report(label, server, scores, replays, REPLAY_TARGET_MS)
            asks = [None] * ASKS
            label = f"a board with {SCORES // 2:,} scores of {PLAYERS:,} players"
            report(label, server, f"{scores}?difficulty=expert", asks, BOARD_TARGET_MS)
            report(
                "a board with one player",
                server,
                f"{scores}?mode=road&difficulty=expert",
                asks,
                BOARD_TARGET_MS,
            )
            report("the news", server, "/v1/news", asks)


if __name__ == "__main__":
    main()
