"""What 0.2.0 stored still opens whole. The files of 0.1.0 are tested beside what they upgrade to."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from support.collection import write_collection

TRACK = "upload-c0911154b57f9d0372f9692a0e0b256f"
SPOTIFY_ID = "lruTrM2gBPSE7fYl8q1BVR"
SCORE = 36


@pytest.fixture
def stored(programs):
    return programs.root / "tests/data/release-0.2.0"


@pytest.fixture
def drive(programs):
    return programs.root / "tests/data/game-1/drive.mp3"


def test_the_daemons_folder(start_daemon, headless, stored, drive, tmp_path):
    daemon = start_daemon(data=shutil.copytree(stored, tmp_path / "data"))
    assert daemon.audio(TRACK) == drive.read_bytes()
    (listed,) = daemon.get_json("/v1/tracks")["tracks"]
    assert (listed["id"], round(listed["tempo"])) == (TRACK, 140)
    assert daemon.get_json(f"/spotify/v1/tracks/{SPOTIFY_ID}")["name"] == "Night Drive"
    assert [shared["fix"] for shared in daemon.get_json(f"/v1/tracks/{TRACK}/fixes")["fixes"]] == [
        "tempo:half"
    ]
    (score,) = daemon.get_json("/v1/scores")["scores"]
    assert (score["player"], score["score"]) == ("Ada", SCORE)
    (tmp_path / "served.replay").write_bytes(daemon.get(f"/v1/scores/{score['id']}/replay").content)
    assert headless.output(drive, "--replay", tmp_path / "served.replay", "--headless")["score"] == SCORE


def test_the_players_files(headless, stored, drive, home):
    folder = home / ".local/share/tactus"
    folder.mkdir(parents=True)
    shutil.copy(stored / "player.sqlite", folder)
    assert headless.output(drive, "--replay", stored / "road.replay", "--headless")["score"] == SCORE
    with closing(sqlite3.connect(folder / "player.sqlite")) as database:
        kept = "SELECT score, favourite, name, path FROM runs JOIN songs ON key = recording, memberships"
        assert database.execute(kept).fetchall() == [(SCORE, 1, "Ada", str(drive))]


def test_a_cover_that_could_not_be_made_small_is_tried_again(start_daemon, tmp_path):
    write_collection(tmp_path / "music", [1])
    daemon = start_daemon(libraries=[tmp_path / "music"])
    (album,) = daemon.get_json("/v1/albums", wait=100)["albums"]
    small = daemon.get(album["cover"], params={"size": 64}).content
    daemon.stop()
    for statement in ("UPDATE thumbnails SET bytes = x''", "PRAGMA user_version = 1"):
        daemon.sql(statement, file="thumbnails.db")
    reply = daemon.start().get(album["cover"], params={"size": 64})
    assert (reply.status_code, reply.content) == (200, small)
