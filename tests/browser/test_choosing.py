"""Several songs, a folder or a playlist, chosen or dropped."""

import pytest
from chromium import CHEAP, with_settings
from support.drums import steady_beats, write_drums
from support.window import SEASONED

NAMES = ["Disc 1/2 Two.wav", "Disc 1/10 Ten.wav", "Disc 2/1 Café.wav"]


@pytest.fixture
def album(game, host, tmp_path):
    for number, name in enumerate([*NAMES, "@eaDir/hidden.wav"]):
        write_drums(tmp_path / "Album" / name, steady_beats(100 + number, 3), title=name[:-4].split()[-1])
    (tmp_path / "Album/notes.txt").write_text("No song.")
    game.open(with_settings(host.url, {**CHEAP, **SEASONED}))
    return tmp_path / "Album"


def wait_queue(game, titles):
    game.wait_screen("song")
    game.click("Back")
    game.click("Queue")
    game.wait_screen("queue")
    known = {"Two", "Ten", "Café", "@eaDir/hidden", "notes.txt"}
    game.wait(lambda: [w.name for w in game.widgets or [] if w.name in known] == titles, f"{titles}")


def test_a_dropped_folder(game, album):
    game.desktop.drop(album)
    wait_queue(game, ["Two", "Ten", "Café"])


def test_a_chosen_folder(game, album):
    game.run("chooser.addEventListener('click', (event) => event.preventDefault())")
    game.click("Play a folder")
    game.wait(lambda: game.run("return chooser.webkitdirectory"), "the chooser")
    game.browser.find_element("id", "chooser").send_keys(str(album))
    wait_queue(game, ["Two", "Ten", "Café"])


def test_a_playlist_from_windows(game, album):
    playlist = album / "mix.m3u"
    playlist.write_text("#EXTM3U\r\nD:\\Music\\Disc 2\\1 Café.wav\r\nGone.mp3\r\n2%20Two.wav\r\n", "utf-16")
    game.desktop.drop(playlist)
    game.wait_shown("together with its songs")
    game.desktop.drop(playlist, *(album / name for name in NAMES))
    game.wait_shown("1 of the playlist's songs")
    wait_queue(game, ["Café", "Two"])


def test_a_playlist_does_not_take_a_namesake_from_another_folder(game, album):
    playlist = album / "mix.m3u"
    playlist.write_text("Live/2 Two.wav\nDisc 1/10 Ten.wav\n./2 Two.wav\n")
    game.desktop.drop(playlist, album / "Disc 1")
    game.wait_shown("1 of the playlist's songs")
    wait_queue(game, ["Ten", "Two"])
