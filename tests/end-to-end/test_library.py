"""The library source: folders as people really keep them."""

import fcntl
import hashlib
import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import mutagen
import pytest
import requests
from support.daemon import assert_problem, titles, wait_until
from support.songs import JPEG, clicks, encode, save, tagged_wav


@pytest.fixture
def music(tmp_path):
    folder = tmp_path / "music"
    save(folder / "rock/ace.wav", tagged_wav("Ace of Spades", "Motörhead", "Ace of Spades"))
    save(folder / "pop/night.wav", tagged_wav("夜に駆ける", "YOASOBI"))
    return folder


def wait_for_titles(daemon, expected):
    wait_until(
        lambda: sorted(titles(daemon.search(""))) == sorted(expected), f"the library to hold {expected}"
    )


def test_songs_are_found_by_their_tags_and_served_unchanged(start_daemon, music):
    daemon = start_daemon(libraries=[music])
    for query in ("motorhead", "SPADES ace", "motorh", "motorhaed spades"):
        assert titles(daemon.search(query)) == ["Ace of Spades"], query
    assert titles(daemon.search("駆け")) == ["夜に駆ける"]
    track = daemon.search("ace")["tracks"][0]
    assert (track["artist"], track["source"], track["duration"]) == ("Motörhead", "library", 2)
    assert daemon.audio(track["id"]) == (music / "rock/ace.wav").read_bytes()
    assert [hit["cached"] for hit in daemon.search("ace")["tracks"]] == [True]


def test_a_large_file_is_read_in_place_and_pushes_nothing_out_of_the_cache(start_daemon, music, tmp_path):
    audio = tagged_wav("Long Mix", seconds=80)
    mix = save(music / "mix.wav", audio)
    daemon = start_daemon({"cache.max_mb": 1, "detector": "grid"}, libraries=[music])
    small, large = (daemon.search(query)["tracks"][0]["id"] for query in ("ace", "mix"))
    daemon.timeline(small)
    assert daemon.audio(large) == audio
    timeline = daemon.timeline(large)
    daemon.stop()

    daemon.start()
    track = daemon.get_json(f"/v1/tracks/{large}")
    assert (track["state"], track["cached"]) == ("ready", False)
    assert track["sha256"] == hashlib.sha256(audio).hexdigest()
    assert [hit["id"] for hit in daemon.search("")["tracks"] if hit["cached"]] == [small]
    assert daemon.metric("tactus_cached_bytes") < len(audio) / 4
    assert daemon.get(f"/v1/tracks/{large}/audio", headers={"Range": "bytes=99999-"}).content == audio[99999:]
    assert daemon.timeline(large, detector="flux")["duration"] == 80
    assert daemon.metric("tactus_analyses_total") == 1

    music.rename(tmp_path / "drive")
    assert daemon.timeline(large) == timeline
    assert_problem(daemon.get(f"/v1/tracks/{large}/audio"), 404, "not-found")
    (tmp_path / "drive").rename(music)
    assert daemon.audio(large) == audio
    mix.write_bytes(audio[::-1])
    assert_problem(daemon.get(f"/v1/tracks/{large}/audio"), 404, "not-found")


def test_a_file_that_changes_while_it_is_sent_never_arrives_whole(start_daemon, music):
    mix = save(music / "mix.wav", clicks(2, padding_kb=40000))
    daemon = start_daemon({"cache.max_mb": 1, "detector": "grid"}, libraries=[music])
    track_id = daemon.search("mix")["tracks"][0]["id"]
    daemon.timeline(track_id)
    with daemon.get(f"/v1/tracks/{track_id}/audio", stream=True) as reply:
        with mix.open("r+b") as file:
            file.write(b"RIFX")
        reply.raw.enforce_content_length = True
        with pytest.raises(requests.RequestException):
            b"".join(reply.iter_content(1 << 20))


def test_odd_files_are_skipped_and_reported_and_the_rest_indexed(start_daemon, tmp_path):
    music = tmp_path / "music"
    save(music / "Ada/First Album/03 - Night_Drive.WAV", tagged_wav())
    save(music / ".38 Special - Hold On.wav", tagged_wav())
    save(music / '-rf "$(x)"\n%s.wav', tagged_wav())
    save(Path(os.fsdecode(bytes(music) + b"/Caf\xe9 latin.wav")), tagged_wav())
    save(music / "._resource fork.wav", b"junk")
    save(music / "notes.txt", b"not a song")
    save(music / "broken.mp3", b"not audio at all")
    save(tmp_path / "outside.wav", tagged_wav("Outside"))
    save(music / "playlist.mp3", f"ffconcat version 1.0\nfile {tmp_path}/outside.wav\n".encode())
    os.mkfifo(music / "pipe.wav")
    (music / "Ada/up").symlink_to(music)
    (music / "self.mp3").symlink_to("self.mp3")

    daemon = start_daemon(libraries=[music, music / "Ada"])
    tracks = {track["title"]: track for track in daemon.search("")["tracks"]}
    assert sorted(tracks) == ['-rf "$(x)" %s', "Caf\ufffd latin", "Hold On", "Night Drive"]
    assert (tracks["Night Drive"]["artist"], tracks["Night Drive"]["album"]) == ("Ada", "First Album")
    assert tracks["Hold On"]["artist"] == ".38 Special"
    assert daemon.audio(tracks["Caf\ufffd latin"]["id"]) == tagged_wav()
    assert daemon.get_json("/v1/sources")["library"] == {"indexing": False, "tracks": 4, "skipped": 3}
    assert all(name in daemon.log for name in ("broken.mp3", "playlist.mp3", "self.mp3"))


def test_added_changed_moved_and_removed_files_are_noticed(start_daemon, music):
    daemon = start_daemon(libraries=[music])
    old_id = daemon.search("ace")["tracks"][0]["id"]
    save(music / "new/deep/fresh.wav", tagged_wav("Fresh", seconds=4))
    save(music / "rock/ace.wav", tagged_wav("Overkill", "Motörhead", seconds=3))
    shutil.rmtree(music / "pop")
    wait_for_titles(daemon, ["Fresh", "Overkill"])
    assert "not-found" in daemon.failure(old_id)

    played = daemon.search("fresh")["tracks"][0]["id"]
    daemon.audio(played)
    (music / "new").rename(music / "moved")
    wait_until(lambda: [hit["cached"] for hit in daemon.search("fresh")["tracks"]] == [False], "one hit")


def overwrite_keeping_dates(path, content):
    before = path.stat()
    assert len(content) == before.st_size
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_change_that_keeps_the_size_and_date_is_noticed(start_daemon, music):
    daemon = start_daemon({"detector": "grid"}, libraries=[music])
    song, track_id = music / "pop/night.wav", daemon.search("yoasobi")["tracks"][0]["id"]
    daemon.timeline(track_id)
    overwrite_keeping_dates(song, tagged_wav("群青と群青", "YOASOBI"))
    wait_for_titles(daemon, ["Ace of Spades", "群青と群青"])
    assert titles(daemon.search("駆け")) == []

    daemon.stop()
    overwrite_keeping_dates(song, tagged_wav("怪物と怪物", "YOASOBI"))
    assert daemon.start().get_json(f"/v1/tracks/{track_id}")["title"] == "怪物と怪物"
    assert daemon.audio(track_id) == song.read_bytes()

    overwrite_keeping_dates(song, tagged_wav("別の曲です", "YOASOBI").replace(b"\xff\x7f", b"\x00\x40"))
    wait_for_titles(daemon, ["Ace of Spades", "別の曲です"])
    assert daemon.search("yoasobi")["tracks"][0]["id"] != track_id, "other audio has another id"


def retag(path, **tags):
    song = mutagen.File(path, easy=True)
    song.update(tags)
    song.save()


def test_an_id_leads_to_its_song_after_a_retag_or_a_move(start_daemon, music):
    song = music / "kelp.mp3"
    encode(clicks(3), song, "-metadata", "title=Kelp")
    daemon = start_daemon({"detector": "grid"}, libraries=[music])
    track_id = daemon.search("kelp")["tracks"][0]["id"]
    retag(song, title="Kelp Forest")
    assert daemon.get_json(f"/v1/tracks/{track_id}")["title"] == "Kelp Forest"
    assert [hit["id"] for hit in daemon.search("forest")["tracks"]] == [track_id]

    song = song.rename(music / "rock/moved.mp3")
    assert daemon.audio(track_id) == song.read_bytes()
    daemon.stop()
    song = song.rename(music / "pop/again.mp3")
    retag(song, title="Renamed")
    assert daemon.start().get_json(f"/v1/tracks/{track_id}")["title"] == "Renamed"
    assert daemon.audio(track_id) == song.read_bytes()
    assert titles(daemon.search("kelp")) == []


def test_a_deleted_song_does_not_turn_into_its_twin_and_the_last_one_goes_too(start_daemon, music):
    daemon = start_daemon(libraries=[music])
    track_id = daemon.search("ace")["tracks"][0]["id"]
    (music / "rock/ace.wav").unlink()
    wait_for_titles(daemon, ["夜に駆ける"])
    assert "not-found" in daemon.failure(track_id)
    daemon.audio(daemon.search("yoasobi")["tracks"][0]["id"])
    shutil.rmtree(music / "rock")
    shutil.rmtree(music / "pop")
    wait_for_titles(daemon, [])


def test_the_first_releases_index_keeps_its_songs_and_their_ids(start_daemon, programs, music, tmp_path):
    """It was written for the files of `music`, with this date, in /music."""
    for path in music.glob("*/*"):
        os.utime(path, (1_700_000_000, 1_700_000_000))
    index = save(
        tmp_path / "data/library.db", (programs.root / "tests/data/library-version-1.db").read_bytes()
    )
    with closing(sqlite3.connect(index)) as db, db:
        db.execute("UPDATE files SET path = ? || path", [str(tmp_path)])
        ids = dict(db.execute("SELECT title, id FROM tracks"))
    assert len(ids) == 2

    music.rename(tmp_path / "drive")
    daemon = start_daemon(libraries=[music], data=index.parent)
    assert {track["title"]: track["id"] for track in daemon.search("")["tracks"]} == ids
    assert titles(daemon.search("motorhaed")) == ["Ace of Spades"]
    daemon.stop()
    (tmp_path / "drive").rename(music)
    assert [hit["id"] for hit in daemon.start().search("rock")["tracks"]] == [ids["Ace of Spades"]]
    moved = (music / "rock/ace.wav").rename(music / "ace.wav")
    assert daemon.audio(ids["Ace of Spades"]) == moved.read_bytes()


def test_an_ordinary_collection(start_daemon, tmp_path):
    music = tmp_path / "music"
    save(music / "Ada/Tides/CD2/03 Kelp.wav", tagged_wav())
    save(music / "Ada/Tides/Cover.JPG", JPEG)
    save(music / "Bo - Harbour.wav", tagged_wav("Track 01", "Unknown Artist"))
    save(music / "#recycle/old.wav", tagged_wav("Binned"))
    others = [music / name for name in ("one.wma", "two.wv", "three.mkv", "duet.mp3")]
    encode(tagged_wav(), others[-1], "-ar", "22050", *others[:-1])
    retag(others[-1], title="Duet", artist=["Cy", "Dee"], albumartist="Choir", genre="Shanty")
    daemon = start_daemon(libraries=[music])
    assert sorted(titles(daemon.search(""))) == ["Duet", "Kelp", "Track 01", "one", "three", "two"]
    for query, title in {"harbour": "Track 01", "dee": "Duet", "choir": "Duet", "shanty cy": "Duet"}.items():
        assert titles(daemon.search(query)) == [title], query
    (kelp,) = daemon.search("kelp")["tracks"]
    assert [kelp[key] for key in ("artist", "album", "disc_number", "track_number")] == ["Ada", "Tides", 2, 3]
    assert daemon.get(f"/v1/tracks/{kelp['id']}/cover").content == JPEG

    daemon.upload(others[-1].read_bytes())
    assert titles(daemon.search("dee shanty", source="upload")) == ["Duet"]
    daemon.upload(tagged_wav("Kelp Song", "Ada", "Waves", seconds=1))
    assert titles(daemon.search("ada kelp tides")) == ["Kelp"], "no guesses beside a match"


@pytest.mark.parametrize("folders", [["", "rock"], ["rock", ""]])
def test_a_played_song_goes_with_its_file_however_the_folders_overlap(start_daemon, music, folders):
    shutil.rmtree(music / "pop")
    save(music / "rock/other.wav", tagged_wav("Other"))
    daemon = start_daemon(libraries=[music / folder for folder in folders])
    daemon.audio(daemon.search("ace")["tracks"][0]["id"])
    (music / "rock/ace.wav").unlink()
    wait_for_titles(daemon, ["Other"])


def test_an_unmounted_folder_keeps_its_songs_and_a_dropped_one_does_not(start_daemon, music, tmp_path):
    daemon = start_daemon(libraries=[music])
    played, unplayed = (daemon.search(query)["tracks"][0]["id"] for query in ("yoasobi", "ace"))
    audio = daemon.audio(played)
    daemon.stop()
    music.rename(tmp_path / "drive")
    for _ in ("missing", "a bare mount point"):
        daemon.start()
        assert len(daemon.search("")["tracks"]) == 2
        assert daemon.audio(played) == audio
        assert "not mounted" in daemon.failure(unplayed)
        daemon.stop()
        music.mkdir(exist_ok=True)

    for libraries, ids in (([tmp_path / "drive"], {played, unplayed}), ([music], set()), ([], {played})):
        daemon.libraries = libraries
        assert {track["id"] for track in daemon.start().search("")["tracks"]} == ids
        daemon.stop()


def test_a_damaged_index_is_rebuilt_and_a_newer_one_refused(start_daemon, music):
    daemon = start_daemon(libraries=[music])
    daemon.search("")
    index = daemon.data / "library.db"
    for kept_bytes in (0, 4096):
        daemon.stop()
        whole = index.read_bytes()
        index.write_bytes(whole[:kept_bytes] + b"\x55" * (len(whole) - kept_bytes))
        daemon.start()
        wait_for_titles(daemon, ["Ace of Spades", "夜に駆ける"])

    daemon.stop()
    with closing(sqlite3.connect(index)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(AssertionError, match="library.db was written by a newer"):
        daemon.start()
    daemon.kill()


def test_a_hung_or_crashed_tag_reader_costs_one_file(start_daemon, music):
    with (music / "pop/night.wav").open("r+b") as held:
        # While this lease is held, opening the file blocks. Its signal is one that is ignored.
        fcntl.fcntl(held, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        daemon = start_daemon(libraries=[music])
        wait_until(lambda: fcntl.fcntl(held, fcntl.F_GETLEASE) != fcntl.F_WRLCK, "the tag reader")
        assert daemon.get_json("/v1/search", q="ace", source="local")["pending"] == ["library"]
        children = subprocess.check_output(
            ["ps", "-o", "pid=,args=", "--ppid", str(daemon.process.pid)], text=True
        )
        (reader,) = (int(line.split()[0]) for line in children.splitlines() if "_probe" in line)
        os.kill(reader, signal.SIGKILL)
        assert titles(daemon.search("")) == ["Ace of Spades"]
    assert "crashed the program" in daemon.log


def test_covers_come_from_the_file_or_its_folder(start_daemon, music):
    save(music / "rock/cover.jpg", JPEG)
    inputs = ["-i", music / "rock/ace.wav", "-f", "lavfi", "-i", "color=red:16x16:d=0.04"]
    output = ["-map", "0", "-map", "1", "-c:v", "png", "-metadata", "title=Pictured", music / "pictured.mp3"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *output], check=True)
    daemon = start_daemon(libraries=[music])

    def cover(query):
        return daemon.get(f"/v1/tracks/{daemon.search(query)['tracks'][0]['id']}/cover")

    assert cover("ace of spades").content == JPEG
    assert cover("pictured").headers["Content-Type"] == "image/png"
    assert cover("yoasobi").status_code == 404
