"""The catalogue's lists and its background analysis."""

import contextlib
import io
import math
import os
import sqlite3
import struct
import subprocess
import wave
from pathlib import Path

import pytest
from support.daemon import assert_problem, titles, wait_until
from support.songs import encode, save, tagged_wav

# Idle work would never get its turn while other tests keep the cores busy.
ANALYSING = {"library.analyze_when_idle": False, "detector": "grid", "jobs.analyses": 1}


@pytest.fixture(autouse=True)
def analysis_by_setting(home, monkeypatch):
    monkeypatch.delenv("TACTUS_LIBRARY_ANALYZE")


def tune(tempo, chord=(57, 60, 64), seconds=8):
    """A chord that is struck on every beat."""
    rate, beat = 8000, 60 / tempo
    tones = [2 * math.pi * 440 * 2 ** ((note - 69) / 12) for note in chord]
    times = (i / rate for i in range(rate * seconds))
    samples = [int(8000 * math.exp(-9 * (t % beat)) * sum(math.sin(w * t) for w in tones)) for t in times]
    with io.BytesIO() as file:
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            sound.writeframes(struct.pack(f"<{len(samples)}h", *samples))
        return file.getvalue()


def ffmpeg(*arguments, given=None):
    return subprocess.run(
        ["ffmpeg", "-v", "error", *arguments, "-"], input=given, capture_output=True, check=True
    ).stdout


def picture(colour, size="600x400"):
    return ffmpeg(
        "-f", "lavfi", "-i", f"color={colour}:{size}", "-frames", "1", "-c", "png", "-f", "image2pipe"
    )


def names(daemon, kind, **filters):
    return [group["name"] for group in daemon.get_json(f"/v1/{kind}", wait=100, **filters)[kind]]


def listed(daemon, **filters):
    return daemon.get_json("/v1/tracks", wait=100, **filters)


def wait_for_analysis(daemon, done, failed=0):
    def is_over():
        state = daemon.get_json("/v1/catalogue")
        wanted = {"enabled": True, "done": done, "failed": failed, "waiting": 0}
        return not state["indexing"] and state["analysis"] == wanted

    wait_until(is_over, f"{done} songs to be analysed")


def catalogue_sql(daemon, statement):
    with contextlib.closing(sqlite3.connect(daemon.data / "catalogue.db")) as database, database:
        return database.execute(statement).fetchall()


def test_a_collection_is_listed_every_way(start_daemon, tmp_path):
    music, more = tmp_path / "music", tmp_path / "more"
    for path in (
        "Ada/Tides/CD2/01 Reef",
        "Ada/Tides/CD1/10 Foam",
        "Ada/Tides/CD1/02 Kelp",
        "Ada/Tides/CD1/01 Gull",
    ):
        save(music / f"{path}.wav", tagged_wav())
    save(music / "Ada/Tides/cover.png", picture("red"))
    (more / "x").mkdir(parents=True)
    tags = ["title=Été", "artist=Bö", "album=Sun", "genre=Folk", "ISRC=gb-aye-06-01498", "compilation=1"]
    encode(tagged_wav(), more / "x/a.flac", *(word for tag in tags for word in ("-metadata", tag)))
    lines = ["\ufeff#EXTM3U", "Ada\\Tides\\CD2\\01 Reef.wav", (more / "x/a.flac").as_uri(), "/etc/passwd"]
    save(music / "Trip.m3u8", "\r\n".join(lines).encode())
    daemon = start_daemon({"library.analyze": False, "detector": "grid"}, libraries=[music, more])

    assert titles(listed(daemon)) == ["Gull", "Kelp", "Foam", "Reef", "Été"]
    tides, sun = daemon.get_json("/v1/albums")["albums"]
    assert (tides["name"], tides["artist"], tides["tracks"], sun["artist"]) == (
        "Tides",
        "Ada",
        4,
        "Various Artists",
    )
    assert titles(listed(daemon, album_id=tides["id"], sort="-title", offset=1, limit=2)) == ["Kelp", "Gull"]
    assert (names(daemon, "artists"), names(daemon, "genres")) == (["Ada", "Bö", "Various Artists"], ["Folk"])
    for filters in (
        {"artist": "bo"},
        {"genre": "FOLK"},
        {"q": "ete su"},
        {"isrc": "GBAYE0601498"},
        {"album": "sun"},
    ):
        assert titles(listed(daemon, **filters)) == ["Été"], filters
    assert daemon.search("ete")["tracks"][0]["album_id"] == sun["id"]

    [trip] = daemon.get_json("/v1/playlists")["playlists"]
    assert (trip["name"], trip["tracks"], trip["missing"]) == ("Trip", 2, 1)
    assert titles(listed(daemon, playlist=trip["id"])) == ["Reef", "Été"]
    save(music / "Trip.m3u8", b"D:\\Music\\ada\\tides\\cd1\\02 kelp.wav\n")
    wait_until(lambda: titles(listed(daemon, playlist=trip["id"])) == ["Kelp"], "the edited playlist")

    roots = daemon.get_json("/v1/folders")["folders"]
    assert [(root["path"], root["tracks"]) for root in roots] == [(str(more), 1), (str(music), 4)]
    assert str(tmp_path) not in daemon.get("/v1/folders", token=daemon.player_token).text
    assert names(daemon, "folders", parent=roots[1]["id"]) == ["Ada"]
    assert listed(daemon, folder=roots[1]["id"], deep="false")["total"] == 0

    def cover():
        jpeg = daemon.get(tides["cover"], params={"size": 100}).content
        pixels = ffmpeg("-f", "mjpeg", "-i", "-", "-pix_fmt", "rgb24", "-f", "rawvideo", given=jpeg)
        return len(pixels) // 3, [channel > 200 for channel in pixels[:3]]

    assert cover() == cover() == (128 * 85, [True, False, False])
    save(music / "Ada/Tides/cover.png", picture("blue", "40x40"))
    assert cover() == (40 * 40, [False, False, True])
    assert_problem(daemon.get(sun["cover"], params={"size": 64}), 404, "not-found")

    for query, words in {
        "key=H": "not a key",
        "min_tempo=fast": "min_tempo",
        "min_tempo=130&max_tempo=120": "min_tempo is above max_tempo",
        "sort=bpm": "sort must be",
        "limit=201": "limit",
        "offset=1.5": "whole number",
        "cursor=x": "cursor",
        "ids=a&ids=b": "give ids once",
        "difficulty=insane": "easy, normal, hard or expert",
        "source=tape": "tape",
        "like=120": "like takes",
        "tempo=120": "tempo",
    }.items():
        assert_problem(daemon.get(f"/v1/tracks?{query}"), 400, "invalid", words)
    assert_problem(daemon.get("/v1/tracks?album_id=0123456789abcdef"), 404, "not-found")
    assert daemon.get_json("/v1/catalogue")["analysis"] == {
        "enabled": False,
        "done": 0,
        "failed": 0,
        "waiting": 5,
    }

    upload = daemon.upload(tune(120), name="Cy - Mine.wav")
    assert round(upload["tempo"]) == 120
    assert titles(listed(daemon, analyzed="true")) == ["Mine"]
    daemon.request("DELETE", f"/v1/tracks/{upload['id']}")
    assert (listed(daemon)["total"], catalogue_sql(daemon, "SELECT * FROM timelines")) == (5, [])


def test_the_library_is_analysed_once_and_for_good(start_daemon, tmp_path):
    music = tmp_path / "music"
    slow, fast = save(music / "Slow.wav", tune(96)), music / "Fast.flac"
    encode(tune(140, (60, 64, 67)), fast)
    save(music / "Long.wav", tagged_wav(seconds=30))
    daemon = start_daemon({**ANALYSING, "analysis.max_duration": 20}, libraries=[music])
    wait_for_analysis(daemon, 2, failed=1)
    assert "Long.wav" in daemon.log
    first, second, _ = listed(daemon, sort="tempo")["tracks"]
    assert [(round(track["tempo"]), track["key"]["camelot"]) for track in (first, second)] == [
        (96, "8A"),
        (140, "8B"),
    ]
    assert first["stars"]["road"]["expert"] >= first["stars"]["road"]["easy"] > 0
    assert titles(listed(daemon, sort="-tempo")) == ["Fast", "Slow", "Long"]
    assert titles(listed(daemon, key="a minor", min_tempo=first["tempo"], max_tempo=first["tempo"])) == [
        "Slow"
    ]
    assert (
        titles(listed(daemon, like=first["id"]))
        == titles(listed(daemon, like="139,0.5,C", limit=1))
        == ["Fast"]
    )
    assert daemon.search("slow")["tracks"] == [first]
    assert daemon.get_json(f"/v1/tracks/{first['id']}")["stars"] == first["stars"]

    kept = daemon.get(f"/v1/tracks/{first['id']}/timeline")
    assert daemon.sql("SELECT count(*) FROM chunks") == [(0,)]
    assert daemon.audio(first["id"]) == slow.read_bytes()
    assert daemon.timeline(first["id"], format="jams")
    assert daemon.metric("tactus_analyses_total") == 0
    fresh = start_daemon({"detector": "grid", "library.analyze": False}, libraries=[music])
    made = fresh.get(f"/v1/tracks/{first['id']}/timeline", params={"wait": 100})
    assert kept.content == made.content
    assert kept.headers["Tactus-Audio-Sha256"] == made.headers["Tactus-Audio-Sha256"]
    assert listed(fresh, analyzed="true")["tracks"] == [{**first, "cached": True}]

    # An analysis would put the tempo right again.
    daemon.kill()
    catalogue_sql(daemon, "UPDATE recordings SET tempo = tempo + 100")
    encode(fast.read_bytes(), music / "Moved.flac", "-c", "copy", "-metadata", "title=Renamed")
    fast.unlink()
    daemon.start()
    wait_for_analysis(daemon, 2, failed=1)
    [moved] = listed(daemon, ids=second["id"])["tracks"]
    assert (moved["title"], round(moved["tempo"])) == ("Renamed", 240)

    assert daemon.command("backup", tmp_path / "backup").returncode == 0
    daemon.stop()
    restored = start_daemon(
        {"detector": "grid", "library.analyze": False}, libraries=[music], data=tmp_path / "backup"
    )
    assert titles(listed(restored, min_tempo=190)) == ["Renamed", "Slow"]

    [(page,)] = catalogue_sql(daemon, "SELECT rootpage FROM sqlite_schema WHERE name = 'tracks'")
    with (daemon.data / "catalogue.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    daemon.start()
    wait_until(lambda: "a restart repairs it" in daemon.log, "the damage to be found")
    daemon.stop()
    daemon.start()
    wait_for_analysis(daemon, 2, failed=1)
    assert titles(listed(daemon, min_tempo=190)) == ["Renamed", "Slow"]


def test_a_remote_song_keeps_its_analysis_when_its_audio_is_evicted(archive_daemon, archive):
    kelp, reef = (archive.add(title, audio=tune(tempo)).id for title, tempo in (("Kelp", 120), ("Reef", 100)))
    daemon = archive_daemon({"cache.max_mb": 0, "detector": "grid"})
    timeline = daemon.timeline(kelp)
    daemon.timeline(reef)
    daemon.stop()
    daemon.start()
    wait_until(lambda: not listed(daemon, ids=kelp)["tracks"][0]["cached"], "the eviction")
    assert titles(listed(daemon, min_tempo=110)) == ["Kelp"]
    assert daemon.timeline(kelp) == timeline
    assert daemon.metric("tactus_downloads_total") == daemon.metric("tactus_analyses_total") == 0


def test_background_work_is_idle_and_stands_still_for_a_player(archive_daemon, archive, tmp_path):
    save(tmp_path / "music/Mix.wav", tagged_wav(seconds=1800))
    kelp = archive.add("Kelp", audio=tagged_wav(), fault="stall").id
    daemon = archive_daemon(
        {"sources": "library,archive", "source.idle_timeout": 100}, libraries=[tmp_path / "music"]
    )

    def children():
        tasks = Path(f"/proc/{daemon.process.pid}/task")
        return [int(pid) for task in tasks.iterdir() for pid in (task / "children").read_text().split()]

    def find_idle_child():
        with contextlib.suppress(OSError):
            return next((pid for pid in children() if os.sched_getscheduler(pid) == os.SCHED_IDLE), None)

    def state(pid):
        return Path(f"/proc/{pid}/stat").read_text().split()[2]

    child = wait_until(find_idle_child, "the background analysis")
    with daemon.send(f"GET /v1/tracks/{kelp}/timeline?priority=player&wait=100 HTTP/1.1"):
        wait_until(lambda: state(child) == "T", "it to stand still")
    wait_until(lambda: state(child) != "T", "it to go on")
