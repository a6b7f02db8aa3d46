"""Practice and the replay bar, by touch alone."""

from chromium import CHEAP, with_settings
from support.window import SEASONED


def test_on_a_phone(game, host, short_song):
    game.resize(195, 400, touch=True)
    game.open(with_settings(host.url, {**CHEAP, **SEASONED}))
    game.desktop.drop(short_song)
    game.wait_screen("song")
    game.click("Practise")
    game.click("Speed: track", across=0.6)
    game.click("Start")

    def messages():
        return (entry["message"] for entry in game.log)

    assert game.wait(lambda: next((m for m in messages() if m.startswith("lap ")), 0), "a lap").startswith(
        "lap 1 at 80%"
    )
    assert "the song is indexed for seeking" in messages()
    game.click("Pause")
    game.click("End practice")
    game.click("Autoplay")
    game.click("Hold")
    game.click("Seek", across=0.95)
    game.click("Faster")
    game.click("Go on")
    game.wait_screen("results")
    assert not game.saved_runs()
