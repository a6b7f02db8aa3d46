"""A folder, a playlist or several files on the game's command line."""

import json
from pathlib import Path

import pytest
from support.collection import write_song


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("album")
    for tempo, name in [(100, "2 two.wav"), (120, "10 ten.wav"), (140, "more/Déjà vu.wav")]:
        write_song(folder / name, tempo, 2, [])
    (folder / "cover.jpg").write_bytes(b"\xff\xd8")
    return folder


def played(headless, *arguments, status=0):
    done = headless.run(*arguments, "--headless", "--autoplay")
    assert done.returncode == status, done.stderr
    return [Path(json.loads(line)["file"]).stem for line in done.stdout.splitlines()], done.stderr


def test_a_folder_plays_in_the_order_of_its_names(headless, folder):
    assert played(headless, folder)[0] == ["2 two", "10 ten", "Déjà vu"]


def test_a_playlist_from_windows_with_a_song_that_is_gone(headless, folder):
    playlist = folder / "Mix.M3U"
    playlist.write_bytes("#EXTM3U\r\nmore\\Déjà vu.wav\r\ngone.mp3\r\n2 two.wav\r\n".encode("cp1252"))
    names, complaint = played(headless, playlist)
    assert names == ["Déjà vu", "2 two"]
    assert "1 of the playlist's songs cannot be found" in complaint
    assert played(headless, *sorted(folder.iterdir()))[0] == ["10 ten", "2 two", "Déjà vu"], (
        "each once, as for *"
    )


def test_a_song_that_cannot_be_played_is_skipped(headless, folder, tmp_path):
    (tmp_path / "broken.mp3").write_text("not a song")
    names, complaint = played(headless, tmp_path / "broken.mp3", folder / "2 two.wav", status=1)
    assert names == ["2 two"]
    assert "broken.mp3 was skipped" in complaint


def test_a_folder_without_songs(headless, tmp_path):
    assert f"there are no songs in {tmp_path}" in headless.complaint(tmp_path, "--headless")
