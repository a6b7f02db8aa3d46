"""The browser game behind a slow link."""

from chromium import CHEAP, with_settings
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.window import SEASONED


def test_a_slow_link_gets_the_opus_copy(game, start_daemon, start_link, tmp_path):
    deep = ["-ar", "96000", "-ac", "2", "-c:a", "pcm_s24le"]
    song = write_drums(tmp_path / "music/a.wav", steady_beats(120, 12), options=deep, title="Long Road")
    daemon = start_daemon(libraries=[song.parent])
    link = start_link(daemon)
    settings = {**CHEAP, **SEASONED, "rules.no_fail": True}
    game.open(with_settings(link.address.replace("/#", "/play/#"), settings))
    game.widget("Long Road")
    link.bits_per_s, link.bytes_down = 1e6, 0
    game.click("Long Road")
    game.wait_screen("song")
    game.click("Play")
    game.wait_screen("results")
    assert link.bytes_down < song.stat().st_size / 4
    copy = daemon.get(f"/v1/tracks/{daemon.search('road')['tracks'][0]['id']}/opus").content
    wait_until(lambda: len(copy) in game.kept_sizes(), "the whole copy, checked against the song's length")
