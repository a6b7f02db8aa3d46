"""A board outlives what happens to its song and its server."""

import shutil

import pytest
from support.boards import Player, join, standings
from support.daemon import wait_until
from support.songs import clicks, save, tagged_wav

QUICK = {"detector": "grid"}


def assert_playable(player, song, score, seed):
    """The board is the same one, its ghost is there, and it takes another score."""
    board = player.board(song)
    assert (board["course"], standings(board)[0]) == (score["course"], (score["player"], score["score"]))
    assert player.request("GET", f"/v1/scores/{score['id']}/replay").status_code == 200
    assert player.play(song, late_ms=70, slop_ms=10, seed=seed)["course"] == score["course"]


def test_eviction_and_a_new_analyser(archive_daemon, archive):
    played, other = (archive.add(f"Song {n}", audio=clicks(20 + n, padding_kb=600)) for n in range(2))
    daemon = archive_daemon({**QUICK, "cache.max_mb": 1})
    ada = join(daemon, "Ada")
    score = ada.play(played.id)
    daemon.timeline(other.id)
    wait_until(lambda: not daemon.sql("SELECT 1 FROM tracks WHERE id = ?", played.id), "the eviction")
    assert_playable(ada, played.id, score, 1)
    assert played.downloads == 1, "a board needs no audio"

    daemon.stop()
    daemon.settings |= {"grid.min_bpm": 50, "grid.max_bpm": 70}
    assert daemon.start().timeline(played.id)["tempo"] == pytest.approx(60, abs=1)
    assert_playable(ada, played.id, score, 2)
    assert ada.level(played.id)["tempo"] == pytest.approx(120, abs=1)


def test_a_retag_a_move_and_a_copy_but_not_other_music(start_daemon, tmp_path):
    file = save(tmp_path / "music/a.wav", tagged_wav("Alpha", seconds=20))
    daemon = start_daemon(QUICK, libraries=[file.parent])

    def find(title):
        return wait_until(lambda: daemon.search(title, source="library")["tracks"], title)[0]["id"]

    ada, song = join(daemon, "Ada"), find("Alpha")
    score = ada.play(song)
    daily = ada.get("/v1/news")["song_of_the_day"]
    assert daily["track"]["id"] == song
    save(file, tagged_wav("Bravo, a longer title", seconds=20))
    assert_playable(ada, find("Bravo"), score, 1)
    assert_playable(ada, daemon.upload(tagged_wav("Charlie", seconds=20))["id"], score, 2)

    daemon.stop()
    file = file.rename(file.with_name("moved.wav"))
    daemon.start()
    wait_until(lambda: not daemon.get_json("/v1/sources")["library"]["indexing"], "the scan")
    assert_playable(ada, song, score, 3)
    assert_playable(ada, find("Bravo"), score, 4)
    today = join(daemon, "Bo").get("/v1/news")["song_of_the_day"]
    assert today == daily or today["day"] != daily["day"]

    save(file, tagged_wav("Delta", seconds=23))
    assert ada.board(find("Delta"))["scores"] == []


def test_a_backup(start_daemon, tmp_path):
    daemon = start_daemon(QUICK)
    ada, song = join(daemon, "Ada"), daemon.upload(clicks(20))["id"]
    score, me = ada.play(song), ada.get("/v1/players/me")
    for _ in range(2):
        assert daemon.command("backup", tmp_path / "copy").returncode == 0
    ada = Player(start_daemon(QUICK, data=tmp_path / "copy"), ada.token)
    assert_playable(ada, song, score, 1)
    assert [ada.get("/v1/players/me")[key] for key in ("server", "player")] == [me["server"], me["player"]]


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_repair_after_losing_whole_tables(start_daemon, programs, tmp_path, upgraded):
    (tmp_path / "data").mkdir()
    if upgraded:
        shutil.copy(programs.root / "tests/data/daemon-v1/tactus.db", tmp_path / "data")
    daemon = start_daemon(QUICK, data=tmp_path / "data")
    ada, song = join(daemon, "Ada"), daemon.upload(clicks(20))["id"]
    score = ada.play(song)
    for seed, lost in enumerate(
        ["sqlite_schema", "boards"] if upgraded else ["sqlite_schema", "courses", "players"]
    ):
        daemon.stop()
        ((page,),) = daemon.sql("SELECT rootpage FROM sqlite_schema WHERE name = ?", lost) or [(1,)]
        with (daemon.data / "tactus.db").open("r+b") as file:
            file.seek((page - 1) * 8192)
            file.write(bytes(8192))
        (daemon.data / "needs-repair").touch()
        assert daemon.start().get_json("/v1/health")["status"] == "ok"
        assert daemon.sql("PRAGMA foreign_key_check") == []
        if lost == "players":
            score["player"] = f"Lost player {ada.id}"
        assert_playable(ada, song, score, seed)


def test_a_backup_leaves_out_a_damaged_catalogue(start_daemon, tmp_path):
    daemon = start_daemon(QUICK)
    song = daemon.upload(clicks(4))["id"]
    daemon.stop()
    with (daemon.data / "catalogue.db").open("r+b") as file:
        file.seek(4096)
        file.write(bytes(3 * 4096))
    done = daemon.command("backup", tmp_path / "copy")
    assert (done.returncode, "catalogue.db is damaged" in done.stderr) == (0, True)
    assert start_daemon(QUICK, data=tmp_path / "copy").timeline(song)["duration"] == 4
