"""Steps that the tests of playing with friends share.

Races are on the road, where keeping to one lane gives the same score however busy the machine is. Most of the
short song's blocks are in the middle lane, so whoever stays there beats whoever keeps left.
"""

from .window import SEASONED

NEWCOMER = {**SEASONED, "friends.ask_to_join": True}
ON_THE_ROAD = {"game.mode": "road", "video.fps_limit": 5}


def join_as(game, name):
    game.wait_screen("join")
    game.wait_shown("will see your name, scores")
    game.type(name)
    game.key("Return")
    game.wait_shown(f"Welcome, {name}")


def keep_left(game):
    """Plays the native game's run to its results."""
    game.wait_screen("play")
    game.pad_line("plug\ndown Pad Left")
    game.wait(lambda: game.screen == "results", "the results")
    game.pad_line("up Pad Left")


def board(daemon, title="Night Drive", **params):
    (track,) = (track for track in daemon.search("")["tracks"] if track["title"] == title)
    found = daemon.get_json(f"/v1/tracks/{track['id']}/scores", mode="road", difficulty="normal", **params)
    return [score["player"] for score in found["scores"]]
