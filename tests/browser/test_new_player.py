"""What a friend does with the address, on a desktop and on a phone, and with the static files alone."""

import pytest
from chromium import CHEAP, with_settings
from support.daemon import wait_until
from support.window import SEASONED

SETTINGS = {**CHEAP, **SEASONED, "rules.no_fail": True}


def play_to_the_results(game, mode, press):
    game.click(f"Mode: {mode}")
    game.click("Play")
    game.wait_screen("play")
    game.wait(lambda: game.screen == "results" or press(), "the results")
    game.click("Mode and difficulty")
    game.wait_screen("song")


def assert_scores_are_kept(game, modes):
    wait_until(lambda: len(game.saved_runs()) == len(modes), "the scores to be saved")
    assert [mode for mode, _ in game.saved_runs()] == [mode.lower() for mode in modes]
    game.reload()
    game.click("Recent")
    game.click("Night Drive")
    game.wait_screen("song")
    for mode in modes:
        game.click(f"Mode: {mode}")
        game.widget("Replay 1")


def test_on_a_desktop(game, short_server):
    game.browser.get(short_server.address)
    link = game.browser.find_element("partial link text", "Play").get_attribute("href")
    assert link == f"{short_server.url}/play/"
    game.open(with_settings(link, SETTINGS))
    game.type("night")
    game.choose("Night Drive")
    game.wait_screen("song")
    for mode in ("Tunnel", "Road"):
        play_to_the_results(game, mode, lambda: game.desktop.press("Down"))
    assert_scores_are_kept(game, ["Tunnel", "Road"])


@pytest.mark.parametrize("size", [(195, 400), (400, 195)], ids=["upright", "on its side"])
def test_on_a_phone(game, short_server, size):
    game.resize(*size, touch=True)
    game.open(with_settings(short_server.address.replace("/#", "/play/#"), SETTINGS))
    assert "token" not in game.browser.current_url
    game.point("Search")
    game.desktop.click()
    assert game.run("return document.activeElement.id") == "typing", "the phone would show no keyboard"
    game.desktop.send("Input.insertText", {"text": "nothing"})
    game.wait(lambda: game.widgets and "Night Drive" not in game.names(), "the list to empty")
    game.run("document.activeElement.select()")
    game.desktop.send("Input.insertText", {"text": "ada"})
    game.click("Night Drive")
    game.wait_screen("song")
    for widget in game.widgets:
        assert 0 <= widget.x <= size[0] - widget.width, widget
    assert 0 <= game.widget("Play").y <= size[1] - game.widget("Play").height

    def thumb():
        game.desktop.point(
            size[0] / 10, size[1] * 0.6
        )  # the left pad is nearest, and the results have no button here
        game.desktop.click()

    modes = ["Tunnel", "Road"] if size[0] < size[1] else ["Road"]
    for mode in modes:
        play_to_the_results(game, mode, lambda: game.screen == "play" and thumb())
    assert_scores_are_kept(game, modes)


def test_from_a_static_folder(game, host, short_song):
    game.open(with_settings(host.url, SETTINGS))
    assert game.focus().name == "Choose a song"
    game.desktop.drop(short_song)
    game.wait_screen("song")
    for mode in ("Tunnel", "Road"):
        play_to_the_results(game, mode, lambda: game.desktop.press("Down"))
    assert_scores_are_kept(game, ["Tunnel", "Road"])
    assert all(request.startswith("GET /") and "/v1/" not in request for request in host.requests)
