"""A whole collection in the window: adding it, finding things in it, and playing it through."""

import itertools
import os
import sqlite3

import numpy as np
import pytest
from support.collection import FIRST_WORDS, write_collection
from support.daemon import wait_until
from support.frame_log import read_steps
from support.playing import play_along
from support.window import ON_WAYLAND

THRIFTY = {"video.fps_limit": 8, "video.world": "valley"}  # each further world has shaders to compile
WANTED = 25  # an album that is out of sight at first


class Hand:
    """Does what a player wants, with each of its devices in turn."""

    def __init__(self, game, devices):
        self.game, self.devices = game, itertools.cycle(devices)

    def choose(self, name):
        game = self.game
        {"keyboard": game.choose, "mouse": game.click, "gamepad": game.pad_choose}[next(self.devices)](name)

    def move_down(self):
        device = next(self.devices)
        if device == "mouse" and not ON_WAYLAND:
            self.game.scroll(3)
        elif device == "gamepad":
            self.game.pad("Down")
        else:
            self.game.key("Down")

    def pause(self):
        if next(self.devices) == "gamepad":
            self.game.pad("Start")
        else:
            self.game.key("Escape")


@pytest.fixture(scope="session")
def records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drive") / "Records"
    sizes = [2 if number == WANTED else 9 if number == 0 else 10 for number in range(31)]
    sizes[1] -= 1
    return folder, write_collection(folder, sizes, lambda number: 4 if number == WANTED else 1.5)


def songs(game):
    """Or albums: those in the list, with the ones just out of sight."""
    names = [widget.name for widget in game.widgets or [] if widget.state != "pointer"]
    return [name for name in names if name.split(" ")[0] in FIRST_WORDS]


def wait_songs(game, wanted):
    game.wait(lambda: songs(game)[: len(wanted)] == wanted, f"the songs {wanted}")


def tile_with_cover(game, cover):
    """Compares the pixels of each tile in sight with the picture, in 4 by 4 patches."""

    def patches(picture):
        bands = np.array_split(picture.astype(float), 4)
        return np.array([[patch.mean((0, 1)) for patch in np.array_split(band, 4, 1)] for band in bands])

    game.names()
    tiles, pixels = game.widgets or [], game.desktop.pixels()
    for tile in tiles:
        if tile.seen and tile.height > tile.width > 30:
            edge = round(tile.width * 0.045)
            shown = pixels[
                tile.y + edge : tile.y + tile.width - edge, tile.x + edge : tile.x + tile.width - edge
            ]
            if shown.shape[0] == shown.shape[1] and abs(patches(shown) - patches(cover)).mean() < 12:
                return tile.name
    return None


def scores(home):
    with sqlite3.connect(home / ".local/share/tactus/player.sqlite") as database:
        return database.execute("SELECT score, finished FROM runs ORDER BY id").fetchall()


@pytest.mark.parametrize("devices", os.environ.get("DEVICES", "keyboard+mouse+gamepad").split())
def test_a_new_players_evening(devices, start_game, headless, records, home, tmp_path):
    """DEVICES="keyboard mouse gamepad" goes through it three times, with one device each time."""
    folder, albums = records
    album = albums[WANTED]
    (home / "Documents").mkdir()
    (home / "Records").symlink_to(folder)
    levels = [
        headless.output(path, "--print-level", "--difficulty", "hard")["objects"] for path in album.paths
    ]
    log = tmp_path / "frames"
    settings = {"game.frame_log": log, **THRIFTY, "rules.miss_damage": 500}
    game = start_game("--difficulty", "hard", settings=settings)
    game.pad_line("plug")  # the runs are played on it, as its presses can be stamped
    hand = Hand(game, devices.split("+"))

    hand.choose("Add your music")
    hand.choose("Records")
    game.widget(album.artist)
    hand.choose("Add this folder")
    game.wait(lambda: "300 songs in 1 folder" in game.shown, "the count")
    hand.choose("See the albums")
    game.wait_focus(min((each.artist, each.name) for each in albums)[1])
    assert not game.widget(album.name).seen
    while not game.widget(album.name).seen:
        hand.move_down()
    hand.choose(wait_until(lambda: tile_with_cover(game, album.cover), "the album's cover"))
    game.widget(album.titles[1])

    hand.choose("Play all")
    game.wait_screen("play")
    play_along(game, log, levels[0])
    game.wait_focus("Next song")
    hand.choose("Next song")
    game.wait_focus("Play again")
    (first, cleared), failed = scores(home)
    assert cleared
    assert failed == (0, False)

    hand.choose("Practise")
    hand.choose("Start")
    game.wait_screen("play")
    game.wait(lambda: any(entry["message"].startswith("lap 1") for entry in game.log), "a lap")
    hand.pause()
    hand.choose("Play the song")
    game.wait_screen("play")
    play_along(game, log, levels[1])
    game.wait_focus("See the total")
    second, cleared = scores(home)[2]
    assert cleared
    totals = [text for text in game.shown if text.startswith("total ")]
    assert totals == [
        f"total {first} after 1 of 2",
        f"total {first} after 2 of 2",
        f"total {first + second} after 2 of 2",
    ]
    hand.choose("See the total")
    game.wait_screen("queue")
    wait_songs(game, album.titles)


def test_own_songs_stay_in_view_on_a_friends_server(start_game, start_daemon, home, tmp_path):
    (own,) = write_collection(home / "Music", [66], lambda _: 1.5)
    theirs = write_collection(tmp_path / "theirs", [3, 2], lambda _: 5, first=7)
    (tmp_path / "theirs/Mix.m3u").write_text(f"{theirs[1].paths[1]}\n{theirs[0].paths[0]}\n")
    daemon = start_daemon(libraries=[tmp_path / "theirs"])
    for track in daemon.get("/v1/tracks").json()["tracks"]:
        daemon.get(f"/v1/tracks/{track['id']}/timeline").raise_for_status()
    by_tempo = [track["title"] for track in daemon.get("/v1/tracks?sort=tempo").json()["tracks"]]
    game = start_game("--server", daemon.address_file, settings={**THRIFTY, "rules.no_fail": True})
    by_title = sorted([*own.titles, *theirs[0].titles, *theirs[1].titles])

    game.click("Sort")
    wait_songs(game, by_title[:20])
    game.point(by_title[0])
    game.wait_focus(by_title[0])
    wait_until(lambda: game.key("End") or game.focus().name == by_title[-1], "the last song")
    game.wait(lambda: songs(game)[-20:] == by_title[-20:], "the songs across the end of the first page")
    game.click("Sort")
    wait_songs(game, by_tempo)

    game.type(own.titles[5])
    wait_songs(game, [own.titles[5]])
    game.key("Escape")

    game.click("Albums")
    game.click(own.name)
    wait_songs(game, own.titles[:20])
    game.click(f"Queue: {own.titles[2]}")
    game.key("Escape")
    game.click("Playlists")
    game.click("Mix")
    wait_songs(game, [theirs[1].titles[1], theirs[0].titles[0]])
    game.click("Queue all")
    game.key("Escape")
    game.click("Queue")
    wait_songs(game, [own.titles[2], theirs[1].titles[1], theirs[0].titles[0]])
    game.go_to(theirs[0].titles[0])
    game.key("F3")
    game.choose("Play")
    game.choose("Next song")
    game.widget("See the total")
    game.choose("Mode and difficulty")
    game.choose("More like this")
    game.wait(
        lambda: {*songs(game)} == {*by_tempo, own.titles[2]} - {theirs[1].titles[1]},
        "the other analysed songs",
    )

    game.key("Escape", "Escape")
    game.click("Songs")
    game.click("Sort")
    game.click("Sort")
    wait_songs(game, [theirs[1].titles[1], own.titles[2]])
    assert songs(game).count(own.titles[2]) == 1
    game.click("Folders")
    game.click("theirs")
    game.click(theirs[0].artist)
    game.click(theirs[0].name)
    wait_songs(game, theirs[0].titles)
    game.key("Escape")
    game.wait_focus(theirs[0].name)


def test_a_pasted_address_is_followed_and_its_artists_and_genres_are_browsed(
    start_game, start_daemon, tmp_path
):
    first, second = write_collection(tmp_path / "theirs", [3, 2], lambda _: 1.5)
    before = start_daemon({"log.level": "debug"})
    daemon = start_daemon(libraries=[tmp_path / "theirs"])
    game = start_game("--server", before.address_file, settings={**THRIFTY, "rules.no_fail": True})
    game.widget("Artists")
    game.paste(daemon.address)
    game.widget(first.titles[0])
    assert daemon.player_token not in before.log

    game.click("Artists")
    game.click(second.artist)
    wait_songs(game, [second.name, *second.titles])
    game.key("Escape")
    game.click("Genres")
    game.click(first.genre)
    wait_songs(game, first.titles)
    game.click("Shuffle")
    game.wait_shown("after 1 of 3")


def test_dropped_songs_and_results_that_ignore_play_keys(start_game, tmp_path):
    (album,) = write_collection(tmp_path / "music", [2], lambda _: 1.5)
    (tmp_path / "broken.mp3").write_text("not a song")
    log = tmp_path / "frames"
    game = start_game(
        "--server", tmp_path / "none", settings={"game.frame_log": log, **THRIFTY, "rules.no_fail": True}
    )
    game.desktop.drop(tmp_path / "broken.mp3", album.paths[0].parent)
    game.wait_shown("was skipped")
    game.choose("Play")

    game.pad_line("plug")
    game.wait(lambda: game.screen == "results", "the results")
    game.desktop.press("space", "space")
    game.pad("A", "B")
    game.wait_focus("Next song")
    assert len(read_steps(log, "run")) == 1

    game.desktop.press("BackSpace")
    game.wait_screen("play")
    game.wait_focus("Next song")
    game.key("space")
    game.wait_shown("after 3 of 3")
