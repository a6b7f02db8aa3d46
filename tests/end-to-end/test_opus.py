"""GET /v1/tracks/{id}/opus. tests/unit/test_opus_copy.c checks the samples."""

import hashlib
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from support.daemon import assert_problem, wait_until
from support.songs import clicks, save, tagged_wav

ENCODINGS = "tactus_opus_encodings_total"


def opus(daemon, track_id, **options):
    return daemon.get(f"/v1/tracks/{track_id}/opus", **options)


def copies(daemon):
    return daemon.sql("SELECT count(*) FROM tracks WHERE id LIKE 'opus/%'")[0][0]


def idle_worker(daemon):
    def find():
        command = ["pgrep", "--parent", str(daemon.process.pid), "--exact", "tactusd-worker"]
        return subprocess.run(command, capture_output=True, check=False).stdout.split()

    wait_until(lambda: daemon.metric("tactus_jobs") == 0, "the work to end")
    return int(wait_until(find, "the spare worker")[0])


@contextmanager
def next_worker_held(daemon):
    worker = idle_worker(daemon)
    os.kill(worker, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(worker, signal.SIGCONT)


def test_a_copy_is_made_once_describes_its_original_and_resumes(start_daemon):
    daemon = start_daemon()
    song = tagged_wav("Night Drive", "Ada", seconds=20)
    track = daemon.upload(song)
    with ThreadPoolExecutor() as pool:
        with next_worker_held(daemon):
            asked = [pool.submit(opus, daemon, track["id"]) for _ in range(3)]
            rest = pool.submit(opus, daemon, track["id"], headers={"Range": "bytes=5000-"})
            wait_until(lambda: daemon.metric(ENCODINGS), "the encoding")
        (copy,) = {reply.result().content for reply in asked}
    assert (rest.result().status_code, rest.result().content) == (206, copy[5000:])
    assert copy.startswith(b"OggS")

    daemon.kill()
    stored = opus(daemon.start(), track["id"])
    assert (stored.content, daemon.metric(ENCODINGS), daemon.metric("tactus_analyses_total")) == (copy, 0, 0)
    assert stored.headers["ETag"] == f'"{hashlib.sha256(copy).hexdigest()}"'
    assert stored.headers["Tactus-Audio-Sha256"] == hashlib.sha256(song).hexdigest()
    assert stored.headers["Tactus-Recording"] == daemon.get_json(f"/v1/tracks/{track['id']}")["recording"]
    assert stored.headers["Content-Disposition"] == 'inline; filename="ada-night-drive.opus"'
    assert daemon.audio(track["id"]) == song
    assert (daemon.metric("tactus_cached_bytes"), daemon.metric("tactus_cached_tracks")) == (len(copy), 0)
    assert [hit["id"] for hit in daemon.search("")["tracks"]] == [track["id"]]

    daemon.sql("UPDATE chunks SET checksum = 0 WHERE audio_id = (SELECT max(audio_id) FROM chunks)")
    assert (opus(daemon, track["id"]).content, daemon.metric(ENCODINGS)) == (copy, 1)
    assert daemon.request("DELETE", f"/v1/tracks/{track['id']}").status_code == 204
    assert_problem(opus(daemon, track["id"]), 404, "not-found")
    assert copies(daemon) == 0


def test_copies_make_way_in_a_full_cache(start_daemon):
    daemon = start_daemon({"cache.max_mb": 0})
    first, second = (daemon.upload(clicks(2, salt))["id"] for salt in (1, 2))
    copy = opus(daemon, first).content
    opus(daemon, second)
    wait_until(lambda: copies(daemon) == 1, "the eviction")
    assert (opus(daemon, first).content, daemon.metric(ENCODINGS)) == (copy, 3)


def test_a_song_is_fetched_for_its_copy_and_its_faults_are_named(archive_daemon, archive, tmp_path):
    save(tmp_path / "music/large.wav", tagged_wav("Large"))
    daemon = archive_daemon({"cache.max_mb": 0, "sources": "library,archive"}, libraries=[tmp_path / "music"])
    read_in_place = daemon.search("large", source="library")["tracks"][0]["id"]
    assert opus(daemon, read_in_place).content.startswith(b"OggS")
    assert opus(daemon, archive.add("Slow", audio=clicks(2), fault="slow").id).content.startswith(b"OggS")
    assert_problem(opus(daemon, archive.add("Words", audio=b"Not a song. " * 999).id), 422, "not-audio")
    assert opus(daemon, archive.add("Cut", audio=clicks(2), fault="truncated").id).status_code == 502


def test_an_encoding_takes_a_place_in_its_tokens_share(start_daemon):
    daemon = start_daemon({"limit.queue": 2})
    first, second = (daemon.upload(clicks(2, salt))["id"] for salt in (1, 2))
    greedy = daemon.add_friend("greedy")
    with ThreadPoolExecutor() as pool, next_worker_held(daemon):
        held = pool.submit(opus, daemon, first, token=greedy)
        wait_until(lambda: daemon.metric(ENCODINGS), "the encoding")
        assert_problem(opus(daemon, second, token=greedy), 429, "busy", "share of the queue")
        assert opus(daemon, second, token=daemon.player_token).status_code == 200
    assert held.result().status_code == 200


def test_a_hung_encoder_fails_only_that_request(start_daemon):
    daemon = start_daemon()
    track = daemon.upload(clicks(2))["id"]
    daemon.stop()
    daemon.settings["jobs.stall_timeout"] = 2
    os.kill(idle_worker(daemon.start()), signal.SIGSTOP)
    assert_problem(opus(daemon, track), 422, "crashed", "hung")
    assert opus(daemon, track).status_code == 200
