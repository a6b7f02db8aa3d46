"""Kills and mixed load. Brief here; `make kills` and `make soak` run them at full length."""

import contextlib
import hashlib
import itertools
import os
import random
import shutil
import sqlite3
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests
from support.boards import join, presses, replay_text
from support.daemon import wait_until
from support.songs import clicks, save

KILLS = int(os.environ.get("KILLS", "3"))
SOAK_SECONDS = float(os.environ.get("SOAK_SECONDS", "2"))


def song_for(salt):
    """Stored in more than one write. Its filling tells which song a place in the database belongs to."""
    return clicks(3, salt, padding_kb=600).replace(bytes(600_000), filling(salt) * 60_000)


def filling(salt):
    return b"<%08d>" % salt


class Ledger:
    """What the daemon has acknowledged. A track is in neither set while its deletion is unanswered."""

    def __init__(self):
        self.salts = itertools.count(1)
        self.kept = {}
        self.deleted = set()
        self.acknowledged = 0

    def work(self, daemon, archive, chance):
        with contextlib.suppress(requests.RequestException):
            while True:
                salt = next(self.salts)
                if salt % 3 == 2:
                    song = archive.add(f"Song {salt}", audio=song_for(salt))
                    daemon.timeline(song.id)
                    self.kept[song.id] = salt
                else:
                    self.kept[daemon.upload(song_for(salt))["id"]] = salt
                self.acknowledged += 1
                doomed = chance.choice(list(self.kept))
                if len(self.kept) > min(KILLS, 12) and self.kept.pop(doomed, None) is not None:
                    assert daemon.request("DELETE", f"/v1/tracks/{doomed}").status_code == 204
                    self.deleted.add(doomed)

    def await_more(self, count):
        wanted = self.acknowledged + count
        wait_until(lambda: self.acknowledged >= wanted, "songs to be acknowledged")

    def check(self, daemon):
        with contextlib.closing(sqlite3.connect(daemon.data / "tactus.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            stored = dict(database.execute("SELECT id, size FROM tracks"))
        assert set(self.kept) <= set(stored) and not self.deleted & set(stored)
        assert set(stored.values()) <= {len(song_for(0))}
        for track_id, salt in self.kept.items():
            assert daemon.audio(track_id) == song_for(salt)
        assert daemon.metric("tactus_downloads_total") == 0


def test_kills_at_random_moments_lose_nothing_that_was_acknowledged(archive_daemon, archive):
    chance = random.Random(1)
    ledger = Ledger()
    daemon = archive_daemon()
    ledger.kept[daemon.upload(song_for(0))["id"]] = 0
    for _ in range(KILLS):
        with ThreadPoolExecutor(3) as pool:
            workers = [pool.submit(ledger.work, daemon, archive, chance) for _ in range(3)]
            try:
                # Counted from an acknowledgement, so that a slow machine also has something to lose.
                ledger.await_more(chance.randrange(4))
                time.sleep(chance.choice([0, 0.01, 0.3]) * chance.random())
            finally:
                daemon.kill()
        for worker in workers:
            worker.result()
        if chance.random() < 0.3:  # and once more while it starts and recovers
            daemon.launch()
            time.sleep(chance.uniform(0, 0.15))
            daemon.kill()
        ledger.check(daemon.start())
    print(f"\n{KILLS} kills: none of {ledger.acknowledged} songs and {len(ledger.deleted)} deletions lost")


def send_scores(player, song, level, seeds, acknowledged):
    """Returns the replay that got no answer."""
    while True:
        replay = replay_text(level, presses(level, slop_ms=90, seed=next(seeds)))
        try:
            reply = player.send(song, replay)
        except requests.RequestException:
            return replay
        assert reply.status_code == 201, reply.text
        acknowledged.append(reply.json())


def check_scores(daemon, player, song, acknowledged):
    stored = daemon.sql("SELECT id, points FROM scores JOIN runs ON score_id = id ORDER BY id")
    assert stored == sorted((score["id"], score["score"]) for score in acknowledged)
    bests = {
        score["player"]: score["score"] for score in sorted(acknowledged, key=lambda score: score["score"])
    }
    assert {score["player"]: score["score"] for score in player.board(song)["scores"]} == bests


def test_kills_while_scores_arrive_lose_none_and_double_none(start_daemon):
    chance, seeds, acknowledged, stored_unanswered = random.Random(4), itertools.count(), [], 0
    daemon = start_daemon({"detector": "grid", "limit.rate": 0})
    song = daemon.upload(clicks(20))["id"]
    players = [join(daemon, name) for name in ("Ada", "Bo", "Cy")]
    level = players[0].level(song)
    for _ in range(KILLS):
        wanted = len(acknowledged) + chance.randrange(1, 5)
        with ThreadPoolExecutor(len(players)) as pool:
            senders = [
                pool.submit(send_scores, player, song, level, seeds, acknowledged) for player in players
            ]
            try:
                wait_until(lambda wanted=wanted: len(acknowledged) >= wanted, "scores to be acknowledged")
            finally:
                daemon.kill()
        daemon.start()
        for player, sender in zip(players, senders, strict=True):
            again = player.send(song, sender.result())
            assert again.status_code in (200, 201), again.text
            stored_unanswered += again.status_code == 200
            acknowledged.append(again.json())
        check_scores(daemon, players[0], song, acknowledged)
    assert daemon.sql("PRAGMA integrity_check") == [("ok",)]
    print(
        f"\n{KILLS} kills: none of {len(acknowledged)} scores lost, "
        f"and none doubled of {stored_unanswered} that were stored but not answered"
    )


def start_and_kill(daemon, chance, has_begun):
    """Kills the daemon within the work that has_begun() announces. True if it was not listening yet."""
    daemon.address_file.unlink(missing_ok=True)
    daemon.launch()
    while not has_begun() and not daemon.address_file.exists():
        assert daemon.process.poll() is None, daemon.log
    time.sleep(chance.choice([0, 0.002, 0.02, 0.2]) * chance.random())
    daemon.kill()
    return not daemon.address_file.exists()


def damage_a_song(daemon, salt, chance):
    """Flips a bit or wipes a page, in the file itself."""
    file = bytearray((daemon.data / "tactus.db").read_bytes())
    pages = [at for at in range(0, len(file), 8192) if file.count(filling(salt), at, at + 8192) > 800]
    page = chance.choice(pages)
    if chance.random() < 0.5:
        file[page + chance.randrange(4, 8192)] ^= 1 << chance.randrange(8)
    else:
        file[page : page + 8192] = bytes(8192)
    (daemon.data / "tactus.db").write_bytes(file)


def test_kills_during_repair_lose_nothing_undamaged(start_daemon):
    chance = random.Random(2)
    daemon = start_daemon({"detector": "grid"})
    salts, kept, interrupted = itertools.count(1), {}, 0
    daemon.sql("CREATE TABLE later (round)")
    ada, played, scores = join(daemon, "Ada"), daemon.upload(clicks(20))["id"], []
    for number in range(KILLS if KILLS > 3 else 1):
        while len(kept) < min(20, KILLS + 1):
            salt = next(salts)
            kept[daemon.upload(song_for(salt))["id"]] = salt
        scores.append(ada.play(played, slop_ms=90, seed=number))
        daemon.stop()
        daemon.sql("INSERT INTO later VALUES (?)", number)
        daemon.sql("VACUUM")  # so that no stale copy of a page is damaged in place of the real one
        hurt = chance.choice(list(kept))
        damage_a_song(daemon, kept.pop(hurt), chance)
        with contextlib.suppress(requests.RequestException):
            daemon.start().get(f"/v1/tracks/{hurt}/audio")
        daemon.session.close()
        assert daemon.get_json("/v1/health")["status"] == "degraded"
        daemon.kill()
        interrupted += start_and_kill(daemon, chance, (daemon.data / "repairing.db").exists)

        assert daemon.start().get_json("/v1/health")["status"] == "ok"
        assert daemon.sql("PRAGMA integrity_check") == [("ok",)]
        assert daemon.sql("SELECT count(*) FROM later") == [(number + 1,)]
        assert {track_id for (track_id,) in daemon.sql("SELECT id FROM tracks")} == {played, *kept}
        check_scores(daemon, ada, played, scores)
        for track_id, salt in kept.items():
            assert daemon.audio(track_id) == song_for(salt)
        for damaged in daemon.data.glob("damaged-*"):
            damaged.unlink()
    print(f"\n{number + 1} repairs, {interrupted} killed before their end: no score or undamaged upload lost")


def test_kills_during_migration_lose_nothing(start_daemon, programs):
    chance = random.Random(3)
    daemon = start_daemon()
    interrupted = 0
    for _ in range(rounds := KILLS if KILLS > 3 else 1):
        daemon.stop()
        shutil.copy(programs.root / "tests/data/daemon-v1/tactus.db", daemon.data)
        interrupted += start_and_kill(daemon, chance, (daemon.data / "tactus.db-wal").exists)
        daemon.start()
        assert daemon.sql("PRAGMA integrity_check") == [("ok",)]
        assert daemon.sql("SELECT count(*) FROM attachments") == [(5,)]
        tracks = daemon.sql("SELECT id, sha256 FROM tracks")
        assert len(tracks) == 3
        for track_id, sha256 in tracks:
            assert hashlib.sha256(daemon.audio(track_id)).hexdigest() == sha256
    print(f"\n{rounds} migrations, {interrupted} killed before the daemon listened: nothing lost")


def use_a_song(daemon, song, chance):
    path = f"/v1/tracks/{song.id}"
    action = chance.randrange(6)
    if song.fault not in (None, "slow"):
        assert daemon.get(f"{path}/timeline?wait=100").status_code in (404, 422, 502, 504), song.fault
    elif action == 0:
        start = chance.randrange(len(song.audio))
        assert daemon.get(f"{path}/audio", headers={"Range": f"bytes={start}-"}).content == song.audio[start:]
    elif action == 1:
        daemon.get(f"{path}/{chance.choice(['audio', 'events'])}", stream=True).close()
    elif action == 2:
        assert list(daemon.events(song.id, priority="player"))[-1]["stage"] == "ready"
    elif action == 3:
        assert song.id in [hit["id"] for hit in daemon.search(song.title)["tracks"]]
    else:
        assert daemon.timeline(song.id, detector=chance.choice(["net", "grid"]))["duration"] == song.duration


class GaveUp(Exception):
    pass


def upload_badly(daemon, chance):
    def half_of(audio):
        yield audio[: len(audio) // 2]
        raise GaveUp

    action = chance.randrange(3)
    if action == 0:
        with pytest.raises(GaveUp):
            daemon.upload(half_of(song_for(0)))
    elif action == 1:
        assert daemon.request("POST", "/v1/tracks", data=b"plain words " * 9999).status_code == 422
    else:
        assert daemon.request("POST", "/v1/tracks", data=song_for(0)).status_code == 200  # it is there


def library_songs(daemon, files):
    hits = [daemon.search(file.stem, source="library")["tracks"][0] for file in files]
    return [
        SimpleNamespace(**hit, audio=file.read_bytes(), fault=None)
        for hit, file in zip(hits, files, strict=True)
    ]


def mixed_load(daemon, songs, seed, end):
    chance = random.Random(seed)
    for count in itertools.count():
        if time.monotonic() > end:
            return count
        use_a_song(daemon, chance.choice(songs), chance)
        if count % 10 == 9:
            audio = song_for(chance.getrandbits(32))
            path = f"/v1/tracks/{daemon.upload(audio)['id']}"
            assert daemon.get(f"{path}/audio").content == audio
            assert daemon.request("DELETE", path).status_code == 204
        if count % 10 == 4:
            upload_badly(daemon, chance)


def test_a_mixed_load_with_faults_ends_flat_and_with_no_wrong_reply(archive_daemon, archive, tmp_path):
    faults = [None] * 14 + ["slow", "slow", "truncated", "reset", "stall", "html", "loop", "gone"]
    songs = [
        archive.add(
            f"Tune {n:02}", audio=clicks(4 + n % 5, n, padding_kb=150), duration=4 + n % 5, fault=fault
        )
        for n, fault in enumerate(faults)
    ]
    archive.slow_seconds = 0.2
    # The larger two are read in place.
    files = [save(tmp_path / f"music/Own {n}.wav", clicks(3, n, padding_kb=60 * n)) for n in range(4)]
    settings = {"sources": "library,upload,archive", "cache.max_mb": 2, "source.idle_timeout": 3}
    daemon = archive_daemon(settings, libraries=[tmp_path / "music"])
    songs += library_songs(daemon, files)
    daemon.upload(song_for(0))
    rounds = max(1, round(SOAK_SECONDS / 30))
    samples, uses = [], 0
    for number in range(rounds):
        end = time.monotonic() + SOAK_SECONDS / rounds
        with ThreadPoolExecutor(4) as pool:
            workers = [pool.submit(mixed_load, daemon, songs, number * 4 + n, end) for n in range(4)]
        uses += sum(worker.result() for worker in workers)
        wait_until(lambda: daemon.metric("tactus_jobs") == 0, "the work to end")
        daemon.session.close()
        samples.append(
            (daemon.metric("process_resident_memory_bytes") / 2**20, daemon.metric("process_open_fds"))
        )

    quarter = max(1, rounds // 4)
    (early_mb, early_fds), (late_mb, late_fds) = (
        map(statistics.median, zip(*part, strict=True))
        for part in (samples[-3 * quarter :][:quarter], samples[-quarter:])
    )
    print(f"\n{uses} uses; {early_mb:.1f} MB, then {late_mb:.1f}; {early_fds} descriptors, then {late_fds}")
    assert late_mb <= early_mb * 1.1 and late_fds <= early_fds + 4
