"""Players of one server meet in the native game. tests/browser has the same with one of them in a browser."""

import sqlite3
from contextlib import closing

from support.daemon import wait_until
from support.friends import NEWCOMER, ON_THE_ROAD, board, join_as, keep_left
from support.playing import saved_settings


def unsent(home):
    with closing(sqlite3.connect(home / ".local/share/tactus/player.sqlite")) as database:
        return database.execute("SELECT count(*) FROM outbox").fetchone()[0]


def test_a_challenge_is_made_raced_and_won(start_game, start_daemon, short_song, tmp_path):
    daemon = start_daemon({"log.level": "debug"}, libraries=[short_song.parent])
    ada = start_game("--server", daemon.address, settings={**NEWCOMER, **ON_THE_ROAD})
    join_as(ada, "Ada %s<b>")
    ada.click("Song of the day")
    ada.choose("Play")
    keep_left(ada)
    ada.wait_shown("1st of 1")
    ada.click("Challenge")
    link = ada.desktop.clipboard()
    assert "/play/#challenge=" in link and "token" not in link and daemon.player_token not in link
    assert ada.stop() == 0

    # Bo's own level would be another: of the tunnel, and from another detector's beats.
    settings = {**NEWCOMER, "video.fps_limit": 5, "detector": "flux"}
    bo = start_game(link, "--server", daemon.address, settings=settings, env={"HOME": str(tmp_path)})
    bo.wait_screen("score")
    bo.choose("Race this ghost")
    bo.wait_screen("results")
    assert {"Now 2nd of 2, racing Ada %s<b>", "Now 1st of 2, racing Ada %s<b>"} <= set(bo.shown)
    assert board(daemon) == ["Ada %s<b>"], "a guest's score was sent"
    assert "/v1/courses/" in daemon.log
    bo.click("Join")
    join_as(bo, "Bo")
    bo.wait_shown("1st of 2: You beat Ada %s<b>")
    assert bo.stop() == 0
    assert board(daemon) == ["Bo", "Ada %s<b>"]

    assert daemon.command("token", "revoke", "player").returncode == 0
    ada = start_game("--server", daemon.address, settings={**NEWCOMER, **ON_THE_ROAD})
    ada.wait_shown("Your record on Night Drive was taken by Bo")
    ada.click("Friends")
    ada.click("Copy my address")
    token = ada.desktop.clipboard().split("token=")[1].split("&")[0]
    assert daemon.get("/v1/players/me", token=token).json()["player"]["name"] == "Ada %s<b>"
    assert token not in str(ada.log)
    ada.click("Bo took your record")
    ada.choose("Watch")
    ada.wait_screen("play")


def test_an_own_song_is_shared_and_a_score_waits_for_its_server(start_game, start_daemon, short_song, home):
    daemon = start_daemon({"log.level": "debug"})
    address = daemon.address.replace(daemon.player_token, daemon.add_friend("cy"))
    game = start_game(short_song, "--server", address, settings=ON_THE_ROAD)
    game.wait_shown("You play here as cy")
    game.wait_shown("This song is not shared")
    game.key("Escape")
    game.click("Friends")
    game.click("Share this song…")
    assert "/v1/players/me" in daemon.log and "/v1/tracks/" not in daemon.log and "Night" not in daemon.log
    game.choose("Share it")
    game.wait_shown("now has a board")
    daemon.stop()
    game.choose("Play")
    game.wait_shown("sent when the server is back")
    assert game.stop() == 0

    daemon.start()
    another = daemon.address.replace(daemon.player_token, daemon.add_friend("di"))
    game = start_game(
        "--server", another, "--search", "night", settings={**ON_THE_ROAD, "rules.no_fail": True}
    )
    game.wait_shown("Runs with No fail stay off the board")
    assert game.stop() == 0
    assert (board(daemon), unsent(home)) == ([], 1)

    game = start_game("--server", address, settings=ON_THE_ROAD)
    game.wait_shown("Your score on Night Drive has been sent")
    wait_until(lambda: unsent(home) == 0, "the outbox to empty")
    assert [score["player"] for score in daemon.get_json("/v1/scores")["scores"]] == ["cy"]


def test_a_guest_takes_a_friends_fix(start_game, short_server, home):
    (track,) = short_server.search("")["tracks"]
    path, token = f"/v1/tracks/{track['id']}/fixes", short_server.add_friend("cy")
    short_server.timeline(track["id"])
    assert short_server.request("POST", path, token=token, json={"fix": "tempo:half"}).status_code == 204
    game = start_game("--server", short_server.address, settings={**NEWCOMER, **ON_THE_ROAD})
    game.choose("Play without joining")
    game.click("Song of the day")
    game.click("cy fixed the beat: half tempo")
    game.click("Friends")
    game.click("Join the boards")
    game.type("CY")
    game.key("Return")
    game.wait_shown("taken")
    game.key("ctrl+a")
    join_as(game, "Di")
    wait_until(lambda: short_server.get_json(path)["fixes"][0]["players"] == ["cy", "Di"], "Di's fix")
    assert game.stop() == 0
    assert saved_settings(home)["friends.ask_to_join"] == "false"


def test_a_song_kept_from_another_server_has_no_board_here(start_game, start_daemon, subsonic, short_song):
    subsonic.add("Night Drive", audio=short_song.read_bytes(), duration=5)
    first = start_daemon({"sources": "subsonic", **subsonic.settings})
    game = start_game("--server", first.address, "--search", "night", settings=ON_THE_ROAD)
    game.wait_screen("results")
    assert game.stop() == 0

    second = start_daemon({"log.level": "debug"})
    address = second.address.replace(second.player_token, second.add_friend("cy"))
    game = start_game("--server", address, settings=ON_THE_ROAD)
    game.click("Recent")
    game.click("Night Drive")
    game.choose("Play")
    game.wait_shown("This song is not shared")
    assert "/scores" not in second.log
