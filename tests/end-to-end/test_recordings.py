"""What the daemon takes for the same song and for another, and what it calls a song's file."""

import hashlib
import os
import random
import re
import shutil
import subprocess

from support.daemon import Daemon, assert_problem, wait_until
from support.songs import clicks, encode, save, tagged_wav


def duration_and_recording(daemon, track_id):
    reply = daemon.get(f"/v1/tracks/{track_id}/timeline?wait=100")
    assert reply.status_code == 200, reply.text
    return reply.json()["duration"], reply.headers["Tactus-Recording"]


def test_a_retagged_upload_is_another_track_of_the_same_recording(start_daemon, tmp_path):
    daemon = start_daemon()
    plain = encode(clicks(4), tmp_path / "plain.mp3")
    retag = ["-c", "copy", "-metadata", "genre=Jazz", "-metadata", "title=New", "-write_id3v1", "1"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", "plain.mp3", *retag, "new.mp3"], cwd=tmp_path, check=True)
    retagged = (tmp_path / "new.mp3").read_bytes()
    first, second = daemon.upload(plain), daemon.upload(retagged)
    assert second["id"] == "upload-" + hashlib.sha256(retagged).hexdigest()[:32] != first["id"]
    assert (second["recording"], second["title"], second["state"]) == (first["recording"], "New", "ready")
    assert second["duration"] == first["duration"]
    assert [(hit["id"], hit["genre"]) for hit in daemon.search("jazz")["tracks"]] == [(second["id"], "Jazz")]
    assert (daemon.metric("tactus_analyses_total"), daemon.metric("tactus_analyses_reused_total")) == (1, 1)
    reply = daemon.get(f"/v1/tracks/{second['id']}/timeline")
    assert reply.headers["Tactus-Audio-Sha256"] == hashlib.sha256(retagged).hexdigest()
    assert daemon.upload(clicks(4))["recording"] != first["recording"]
    noise = random.Random(1).randbytes(96_000)  # two songs that differ only after their first seconds
    edits = [daemon.upload(tagged_wav(seconds=6)[:-96_000] + noise[:-1] + end) for end in (b"a", b"b")]
    assert edits[0]["recording"] != edits[1]["recording"] and daemon.metric("tactus_analyses_total") == 4

    assert daemon.request("DELETE", f"/v1/tracks/{first['id']}").status_code == 204
    assert daemon.get_json(f"/v1/tracks/{second['id']}")["state"] == "ready"


def test_a_known_opening_is_analysed_as_it_arrives_and_dropped_if_the_rest_is_known_too(start_daemon):
    daemon = start_daemon()
    noise = random.Random(1).randbytes(1_600_000)
    first = daemon.upload(tagged_wav(seconds=100)[: -len(noise)] + noise)

    def upload_with_pause(title, sound, held_bytes):
        song = tagged_wav(title, seconds=100)[: -len(sound)] + sound

        def body():
            yield song[:-held_bytes]
            wait_until(lambda: daemon.metric("tactus_workers") == 1, "the analysis")
            yield song[-held_bytes:]

        return daemon.upload(body())["recording"]

    for held_bytes in (100, 1_400_000):
        assert upload_with_pause(f"Same {held_bytes}", noise, held_bytes) == first["recording"]
        edit = noise[:-8] + held_bytes.to_bytes(8, "little")
        assert upload_with_pause("Edit", edit, held_bytes) != first["recording"]
    assert (daemon.metric("tactus_analyses_total"), daemon.metric("tactus_analyses_reused_total")) == (3, 2)


def test_a_library_song_keeps_its_analysis_until_its_sound_changes(start_daemon, tmp_path):
    file = save(tmp_path / "music/a/song.wav", tagged_wav("Old", seconds=3))
    daemon = start_daemon(libraries=[tmp_path / "music"])

    def find(title):
        return wait_until(lambda: daemon.search(title, source="library")["tracks"], title)[0]["id"]

    given_out = find("Old")
    before = duration_and_recording(daemon, given_out)
    times = file.stat()
    file.write_bytes(tagged_wav("New", seconds=3))
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert duration_and_recording(daemon, find("New")) == duration_and_recording(daemon, given_out) == before
    assert daemon.get_json(f"/v1/tracks/{given_out}")["title"] == "New"
    assert daemon.audio(given_out) == file.read_bytes()

    file = file.rename(tmp_path / "music/moved.wav")
    assert (
        duration_and_recording(daemon, find("moved")) == duration_and_recording(daemon, given_out) == before
    )
    assert daemon.metric("tactus_analyses_total") == 1

    file.write_bytes(tagged_wav("Longer", seconds=5))
    duration, recording = duration_and_recording(daemon, find("Longer"))
    assert (duration, recording != before[1]) == (5, True)


def test_a_song_replaced_on_a_subsonic_server_gets_the_new_analysis(start_daemon, subsonic):
    song = subsonic.add("One", audio=clicks(3), duration=3)
    daemon = start_daemon({"sources": "subsonic", **subsonic.settings})
    before = duration_and_recording(daemon, song.id)
    assert duration_and_recording(daemon, song.id) == before and song.downloads == 1
    song.audio, song.duration = clicks(5), 5
    duration, recording = duration_and_recording(daemon, song.id)
    assert (duration, recording != before[1], daemon.audio(song.id)) == (5, True, song.audio)
    subsonic.stop()
    assert duration_and_recording(daemon, song.id) == (5, recording)


def test_audio_has_a_type_and_the_name_that_the_exports_give_it(start_daemon, tmp_path):
    daemon = start_daemon({"detector": "grid"})
    media_types = {"mp3": "mpeg", "m4a": "mp4", "opus": "ogg"}
    for extension, media_type in media_types.items():
        audio = encode(clicks(2), tmp_path / f"a.{extension}")
        path = "/v1/tracks/" + daemon.upload(audio, name='Zoë - "A;B" #1\r\n.bin')["id"]
        headers, name = daemon.get(f"{path}/audio").headers, f"zoe-a-b-1.{extension}"
        assert headers["Content-Type"] == f"audio/{media_type}"
        assert headers["Content-Disposition"] == f'inline; filename="{name}"'
        assert f"#MUSIC:{name};" in daemon.get(f"{path}/timeline?format=stepmania").text
        assert re.search(f"AudioFilename: {name}\\s", daemon.get(f"{path}/timeline?format=osu").text)
    unspellable = daemon.upload(tagged_wav("夜"))["id"]
    assert (
        f"{unspellable}.wav" in daemon.get(f"/v1/tracks/{unspellable}/audio").headers["Content-Disposition"]
    )


def test_a_version_1_database_opens_whole_and_is_keyed_by_recording_as_songs_are_used(
    start_daemon, programs, tmp_path
):
    (tmp_path / "old").mkdir()
    shutil.copy(programs.root / "tests/data/daemon-v1/tactus.db", tmp_path / "old")
    not_restarted = Daemon(programs.tactusd, tmp_path / "old")
    assert "restart the server" in not_restarted.command("score", "list").stderr
    assert not_restarted.sql("PRAGMA user_version") == [(1,)]
    daemon = start_daemon(data=tmp_path / "old")
    tracks = {hit["title"]: hit["id"] for hit in daemon.search("", source="local")["tracks"]}
    assert sorted(tracks) == ["Clicks", "Déjà Lu", "Night Drive"]
    assert daemon.get(f"/v1/tracks/{tracks['Déjà Lu']}/cover").content.startswith(b"\x89PNG")
    assert (daemon.audio(tracks["Clicks"]), daemon.audio(tracks["Night Drive"])) == (clicks(5), clicks(3))

    path = f"/v1/tracks/{tracks['Clicks']}"
    before = daemon.get_json(path)
    assert "recording" not in before
    duration, recording = duration_and_recording(daemon, tracks["Clicks"])
    assert duration == 5
    assert daemon.get_json(path).items() >= (before | {"recording": recording, "state": "ready"}).items()
    assert daemon.upload(clicks(5, salt=1))["recording"] == recording
    assert daemon.metric("tactus_analyses_total") == 1
    assert_problem(daemon.request("DELETE", path, token=daemon.player_token), 403, "forbidden")
