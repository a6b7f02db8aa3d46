"""The daemon with a bad disk, a bad database and bad clients."""

import contextlib
import ctypes
import resource
import socket
import sqlite3

from support.daemon import PATIENCE_S, assert_problem, wait_until
from support.small_disk import fill
from support.songs import clicks

SONG = clicks(4)


def test_a_full_disk_refuses_evicts_and_recovers(small_disk, archive_daemon, archive):
    daemon = archive_daemon({"detector": "grid"}, data=small_disk / "data")
    kept = daemon.upload(SONG)
    too_much = clicks(2, padding_kb=9000)
    for body in (too_much, iter([too_much])):  # with its size declared, and without
        assert_problem(daemon.request("POST", "/v1/tracks", data=body), 507, "no-space", "disk")
    # Together they do not fit, though the cache's cap would allow them.
    for number in range(4):
        song = archive.add(f"Song {number}", audio=clicks(2, number, padding_kb=1300))
        assert daemon.audio(song.id) == song.audio
        daemon.timeline(song.id)
    assert daemon.metric("tactus_cached_tracks") < 4
    assert daemon.audio(kept["id"]) == SONG
    assert daemon.get_json("/v1/health")["status"] == "ok"


def test_it_starts_on_a_disk_that_has_filled_meanwhile(small_disk, archive_daemon, archive):
    settings = {"detector": "grid", "sources": "library,upload,archive"}
    daemon = archive_daemon(settings, data=small_disk / "data")
    kept = daemon.upload(SONG)
    for number in range(3):
        daemon.timeline(archive.add(f"Song {number}", audio=clicks(2, number, padding_kb=700)).id)
    daemon.stop()
    fill(small_disk)
    daemon.start()
    assert daemon.get_json("/v1/health")["status"] == "ok"
    assert daemon.metric("tactus_cached_tracks") < 3
    assert daemon.timeline(archive.add("New", audio=clicks(3)).id)["duration"] == 3

    for end in (daemon.stop, daemon.kill, daemon.stop):  # until the cache has nothing left to give
        end()
        fill(small_disk)
        daemon.start()
        assert daemon.audio(kept["id"]) == SONG
    assert daemon.get_json("/v1/health")["detail"] == "the disk is full"
    (small_disk / "filler").unlink()
    wait_until(lambda: daemon.get_json("/v1/health")["status"] == "ok", "health to return")


def test_a_write_that_fails_midway_loses_nothing(start_daemon):
    daemon = start_daemon(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20)))
    kept = daemon.upload(SONG)
    assert_problem(daemon.request("POST", "/v1/tracks", data=clicks(2, padding_kb=9000)), 507, "no-space")
    assert daemon.audio(kept["id"]) == SONG
    daemon.stop()
    assert daemon.sql("PRAGMA integrity_check") == [("ok",)]


def obey_file_modes():
    """Root would otherwise write to a read-only file."""
    drop_capability, override_modes = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_modes)


def test_a_read_only_database_still_serves_and_a_newer_one_is_refused(start_daemon):
    daemon = start_daemon(preexec_fn=obey_file_modes)
    kept = daemon.upload(SONG)
    daemon.stop()
    (daemon.data / "tactus.db").chmod(0o400)
    daemon.start()
    assert daemon.get_json("/v1/health")["status"] == "degraded"
    assert daemon.command("health").returncode == 1
    assert daemon.audio(kept["id"]) == SONG
    unstorable = f"/v1/tracks/{kept['id']}/timeline?detector=grid&wait=0"
    wait_until(lambda: daemon.get(unstorable).status_code == 200, "a timeline that cannot be stored")
    assert_problem(daemon.request("POST", "/v1/tracks", data=clicks(5)), 500, "io", "read-only")
    daemon.stop()

    for path in daemon.data.glob("tactus.db*"):
        path.chmod(0o600)
    daemon.sql("PRAGMA user_version = 99")
    refused = daemon.command("serve", "--listen", "127.0.0.1:0")
    assert (refused.returncode, "newer" in refused.stderr) == (1, True)


def flip_a_bit(daemon, track_id):
    where = "WHERE number = 0 AND audio_id = (SELECT audio_id FROM tracks WHERE id = ?)"
    ((chunk,),) = daemon.sql(f"SELECT bytes FROM chunks {where}", track_id)
    daemon.sql(f"UPDATE chunks SET bytes = ? {where}", chunk[:-1] + bytes([chunk[-1] ^ 1]), track_id)


def test_damage_to_a_cached_song_or_a_timeline_costs_only_making_it_again(archive_daemon, archive):
    daemon = archive_daemon({"detector": "grid"})
    song, other = archive.add("Hurt", audio=SONG), archive.add("Other", audio=clicks(3))
    for each in (song, other):
        daemon.timeline(each.id)
    daemon.stop()
    daemon.sql("UPDATE analyses SET bytes = replace(bytes, 'duration', 'durati0n')")
    with contextlib.closing(sqlite3.connect(daemon.data / "catalogue.db")) as catalogue, catalogue:
        catalogue.execute("UPDATE timelines SET bytes = substr(bytes, 2)")
    daemon.start()
    flip_a_bit(daemon, song.id)
    assert (daemon.timeline(song.id)["duration"], daemon.timeline(other.id)["duration"]) == (4, 3)
    flip_a_bit(daemon, song.id)
    assert daemon.audio(song.id) == SONG
    assert (song.downloads, other.downloads, daemon.get_json("/v1/health")["status"]) == (3, 1, "ok")
    assert not (daemon.data / "needs-repair").exists()


def test_damage_to_an_upload_is_reported_and_repair_keeps_the_rest(start_daemon, tmp_path):
    daemon = start_daemon({"detector": "grid"})
    intact, hurt, resent = (daemon.upload(clicks(4, salt))["id"] for salt in range(3))
    assert daemon.command("backup", tmp_path / "backup").returncode == 0
    for track_id in (hurt, resent):
        flip_a_bit(daemon, track_id)
    assert_problem(daemon.get(f"/v1/tracks/{hurt}/audio"), 500, "damaged", "restart")
    assert daemon.get_json("/v1/health")["detail"] == "the database is damaged"
    assert "damaged" in daemon.command("health").stderr
    assert "left as it is" in daemon.command("backup", tmp_path / "backup").stderr
    assert daemon.upload(clicks(4, 2))["id"] == resent
    daemon.kill()
    daemon.start()
    assert (daemon.audio(intact), daemon.audio(resent)) == (SONG, clicks(4, 2))
    assert daemon.get_json(f"/v1/tracks/{intact}")["state"] == "ready"
    assert "not-found" in daemon.failure(hurt) and f'upload lost track="{hurt}"' in daemon.log
    assert daemon.get_json("/v1/health")["status"] == "ok"

    daemon.stop()
    (daemon.data / "tactus.db").write_bytes(b"not a database " * 999)
    daemon.start()
    assert daemon.upload(SONG)["id"] == intact
    assert len(list(daemon.data.glob("damaged-*.db"))) == 2


def test_clients_that_vanish_or_never_read_leave_nothing_behind(archive_daemon, archive):
    stalled = archive.add("Stalled", audio=SONG, fault="stall")
    settings = {
        "limit.client_timeout": 1,
        "source.idle_timeout": 600,
        "source.min_rate": 0,
        "detector": "grid",
    }
    daemon = archive_daemon(settings)
    long_song = daemon.upload(clicks(2, padding_kb=9000))
    next(event for event in daemon.events(stalled.id) if event["bytes_done"])

    def connections():
        with open(f"/proc/{daemon.process.pid}/net/tcp") as table:
            rows = [line.split() for line in table]
        return sum(
            row[1].endswith(f":{daemon.port:04X}") and row[3] != "0A" and row[9] != "0" for row in rows
        )

    for part in ("audio", "events", "timeline?wait=600"):
        daemon.send(f"GET /v1/tracks/{stalled.id}/{part} HTTP/1.1").close()
    daemon.send("POST /v1/tracks HTTP/1.1\r\nContent-Length: 999999", SONG).close()
    with (
        daemon.send(f"GET /v1/tracks/{long_song['id']}/audio HTTP/1.1"),
        daemon.send("POST /v1/tracks HTTP/1.1\r\nContent-Length: 999999", SONG),
        socket.create_connection(("127.0.0.1", daemon.port)),
        daemon.send(f"POST /v1/tracks HTTP/1.1\r\nContent-Length: {10**13}") as boaster,
    ):
        assert boaster.recv(99).startswith(b"HTTP/1.1 413")
        wait_until(lambda: connections() == 0, "every connection to be dropped")
    daemon.session.close()
    assert daemon.metric("tactus_uploads") == 1
    wait_until(lambda: daemon.sql("SELECT count(*) FROM audio") == [(2,)], "half uploads to be swept")


def test_connections_without_a_token_make_way_for_those_with_one(start_daemon):
    daemon = start_daemon({"limit.connections": 128, "limit.client_timeout": 3600})
    address = ("127.0.0.1", daemon.port)
    with contextlib.ExitStack() as held:
        known = held.enter_context(daemon.send("HEAD /v1/settings HTTP/1.1"))
        assert known.recv(9999).startswith(b"HTTP/1.1 200")
        silent = [held.enter_context(socket.create_connection(address, PATIENCE_S)) for _ in range(124)]
        assert silent[0].recv(1) == b""
        assert daemon.search("")["tracks"] == []
        known.sendall(b"HEAD /v1/health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert known.recv(9999).startswith(b"HTTP/1.1 200")
