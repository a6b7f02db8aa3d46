"""A server's collection on an upright phone."""

from chromium import CHEAP, with_settings
from support.collection import write_collection
from support.window import SEASONED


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
