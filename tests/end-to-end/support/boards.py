"""Players who join a daemon, and replays of the tunnel that are written here, without the game."""

import json
import random

LEFT, RIGHT, UP, DOWN = range(4)
ACROSS = 4
COUNT_IN_MS = 4000


def presses(level, *, slop_ms=0, late_ms=0, seed=0):
    """(millisecond, input) for a player who is late by late_ms, give or take slop_ms."""
    chance = random.Random(seed)
    inputs = []
    for platform in level["objects"]:
        move = platform["move"]
        key = UP if move == ACROSS else DOWN if move == 0 else LEFT if move < 0 else RIGHT
        pressed = round(platform["time"] * 1000) + late_ms + chance.randint(-slop_ms, slop_ms)
        released = max(pressed + 30, round(platform.get("end", 0) * 1000))
        inputs += [(pressed, f"p{key}"), (released, f"r{key}")]
    return inputs


def replay_text(level, inputs, *, recording="", fix="", autoplay=0, practice=0):
    lines, before = (
        ["tactus-replay 2", json.dumps(level, separators=(",", ":")), str(len(inputs))],
        -COUNT_IN_MS,
    )
    for time_ms, action in sorted(inputs, key=lambda pair: pair[0]):
        lines.append(f"{time_ms - before}{action}")
        before = time_ms
    lines += [f"recording={recording}", f"fix={fix}", f"autoplay={autoplay}", f"practice={practice}"]
    return "\n".join(lines) + "\n"


class Player:
    """`server` is anything with a Daemon's request()."""

    def __init__(self, server, token):
        self.server, self.token = server, token

    def request(self, method, path, **options):
        return self.server.request(method, path, token=self.token, **options)

    def get(self, path, **params):
        reply = self.request("GET", path, params=params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def board(self, track_id, **params):
        return self.get(f"/v1/tracks/{track_id}/scores", **{"wait": 100, **params})

    def level(self, track_id, **params):
        return self.get(f"/v1/courses/{self.board(track_id, **params)['course']}")

    def replay(self, track_id, *, difficulty="normal", fix="", **manner):
        board = self.board(track_id, difficulty=difficulty, fix=fix)
        level = self.get(f"/v1/courses/{board['course']}")
        return replay_text(level, presses(level, **manner), recording=board["recording"], fix=fix)

    def send(self, track_id, replay):
        return self.request("POST", f"/v1/tracks/{track_id}/scores", data=replay, params={"wait": 100})

    def play(self, track_id, **manner):
        """Returns the new score."""
        reply = self.send(track_id, self.replay(track_id, **manner))
        assert reply.status_code == 201, reply.text
        return reply.json()


def join(server, name, through=None):
    reply = server.request("POST", "/v1/players", token=through or server.player_token, json={"name": name})
    assert reply.status_code == 201, reply.text
    player = Player(server, reply.json()["token"])
    player.id = reply.json()["id"]
    return player


def standings(board):
    return [(score["player"], score["score"]) for score in board["scores"]]
