"""A server's collection on an upright phone."""

import numpy as np
from chromium import CHEAP, with_settings
from support.collection import png, write_collection
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.window import SEASONED

FORGET_SONGS = """
    Promise.all([import("./kept.js"), import("./database.js")]).then(async ([kept, database]) => {
      for (const [key, blob] of kept.copies) if (blob.size > 10000) await database.write("kept", key);
      arguments[0]();
    });
"""


def test_swiping_to_an_album_and_queueing_it(game, start_daemon, tmp_path):
    albums = write_collection(tmp_path / "music", [1] * 14, lambda _: 1.5)
    last = max(albums, key=lambda album: album.artist)
    daemon = start_daemon(libraries=[tmp_path / "music"])
    game.resize(195, 400, touch=True)
    game.open(with_settings(daemon.address.replace("/#", "/play/#"), {**CHEAP, **SEASONED}))
    game.click("Albums")
    assert not game.widget(last.name).seen
    game.swipe(-200)
    game.wait(lambda: any(w.name == last.name and w.seen for w in game.widgets or []), "the last album")
    game.click(last.name)
    game.widget(last.titles[0])
    game.click("Queue all")
    game.click("Back")
    game.click("Queue")
    game.click(last.titles[0])
    game.wait_screen("song")


def test_a_kept_cover_outlasts_its_song(game, start_daemon, tmp_path):
    song = write_drums(tmp_path / "music/night.wav", steady_beats(120, 2), title="Night")
    cover, green = song.with_name("cover.png"), (0, 255, 0)
    cover.write_bytes(png(np.full((64, 64, 3), green, np.uint8)))
    daemon = start_daemon(libraries=[song.parent])
    game.open(with_settings(daemon.address.replace("/#", "/play/#"), {**CHEAP, **SEASONED}))
    game.click("Night")
    game.click("Play")
    wait_until(game.saved_runs, "the run")
    game.browser.execute_async_script(FORGET_SONGS)
    game.desktop.send("Network.enable", {})
    game.desktop.send("Network.setBlockedURLs", {"urls": ["*/cover*"]})
    game.reload()
    assert song.stat().st_size not in game.kept_sizes()
    game.click("Recent")
    game.wait(lambda: game.shows_colour(green), "the cover")
