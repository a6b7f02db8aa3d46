"""Two new players, one native and one in a browser, meet on one board."""

from chromium import CHEAP, with_settings
from support.friends import NEWCOMER, ON_THE_ROAD, board, join_as, keep_left


def test_a_record_is_taken_from_a_browser(game, start_game, short_server):
    ada = start_game("--server", short_server.address, settings={**NEWCOMER, **ON_THE_ROAD})
    join_as(ada, "Ada")
    ada.click("Night Drive")
    ada.choose("Play")
    keep_left(ada)
    ada.wait_shown("1st of 1")
    ada.click("Challenge")
    link = ada.desktop.clipboard()

    page = short_server.address.replace("/#", "/play/#")
    game.open(with_settings(page, {**CHEAP, **NEWCOMER}, mode="road"))
    join_as(game, "bo")
    game.click("Night Drive")
    game.widget("1st: Ada")
    game.click("Play")
    game.wait_screen("play")
    game.wait_shown("1st of 2: You beat Ada")
    assert {"Now 2nd of 2, racing Ada", "Now 1st of 2, racing Ada"} <= set(game.shown)
    assert board(short_server) == ["bo", "Ada"]

    ada.click("Another song")
    ada.wait_shown("Your record on Night Drive was taken by bo")
    ada.widget("bo took your record")

    game.open(with_settings(link, {**CHEAP, **NEWCOMER}))
    game.click("Watch")
    game.wait_shown("Ada: ")
    game.click("Another song")
    game.click("Friends")
    game.widget("Copy my address")
