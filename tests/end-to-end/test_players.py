"""Joining, names, the owner's powers, and how the players of one address share the server."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

from support.boards import Player, join, standings
from support.daemon import assert_problem, wait_until
from support.songs import clicks


def ask_to_join(daemon, name, token=None):
    return daemon.request("POST", "/v1/players", token=token or daemon.player_token, json={"name": name})


def token_in(address):
    return parse_qs(urlsplit(address.strip()).fragment)["token"][0]


def test_who_is_a_player_and_revoking_the_address_only_stops_new_joins(start_daemon):
    daemon = start_daemon({"limit.players": 3})
    friend = Player(daemon, daemon.add_friend("cy"))
    shared = Player(daemon, daemon.player_token).get("/v1/players/me")
    assert (shared["player"], shared["can_join"], shared["address"]) == (None, True, daemon.address)
    assert_problem(ask_to_join(daemon, "Cy"), 409, "conflict", '"cy"')
    ada = join(daemon, "Ada")
    for player, name in ((Player(daemon, daemon.owner_token), "Owner"), (friend, "cy"), (ada, "Ada")):
        me = player.get("/v1/players/me")
        assert (me["player"]["name"], me["can_join"], me["server"]) == (name, False, shared["server"])
        assert token_in(me["address"]) == player.token
    for player in (friend, ada):
        assert_problem(ask_to_join(daemon, "Twin", player.token), 409, "conflict", "a player already")
    assert Player(daemon, daemon.add_friend("ADA")).get("/v1/players/me")["player"]["name"] == "ADA 2"

    with ThreadPoolExecutor(6) as pool:
        flood = list(pool.map(lambda number: ask_to_join(daemon, f"Guest {number + 2}"), range(6)))
    assert sorted(reply.status_code for reply in flood) == [201] * 2 + [403] * 4
    assert_problem(ask_to_join(daemon, "Late"), 403, "forbidden", "limit.players")

    assert daemon.command("token", "revoke", "player").returncode == 0
    assert_problem(ask_to_join(daemon, "Late"), 401, "unauthorized")
    daemon.stop()
    daemon.start()
    assert ada.get("/v1/players/me")["player"]["id"] == ada.id
    join(daemon, "Late")
    assert daemon.command("token", "list").stdout.split() == ["ADA", "cy", "player"]
    forged = ada.token[:20] + ("0" if ada.token[20] != "0" else "1") + ada.token[21:]
    assert_problem(daemon.get("/v1/players/me", token=forged), 401, "unauthorized")
    assert ada.token not in daemon.log and ada.token.encode() not in (daemon.data / "tactus.db").read_bytes()


def test_names_are_text_and_no_two_look_alike(start_daemon):
    daemon = start_daemon({"log.format": "json"})
    names = [
        "Bill Burns",
        "<b>'; DROP--",
        '" caller="owner',
        "%s%n\\x",
        "李雷",
        "Zoë 🎸",
        "نیک‌نام",
        "Иван",
        "राम",
        "रीमा",
        "かな",
        "がな",
        "é" * 24,
    ]
    for name in names:
        join(daemon, name)
    assert ask_to_join(daemon, " Rene\u0301 \u00a0Roy\r\n").json()["name"] == "René Roy"
    names.append("René Roy")
    assert [player["name"] for player in daemon.get_json("/v1/players")["players"]] == ["Owner", *names]
    logged = [json.loads(line) for line in daemon.log.splitlines()]
    assert [line["name"] for line in logged if line["message"] == "player joined"] == names
    assert all(name in daemon.command("player", "list").stdout for name in names)

    alike = [
        "bill burns",
        "BiIl Burns",
        "B1ll_Burns.",
        "Bill Bums",
        "Вill Вurns",
        "Ｂｉｌｌ Burns",
        "Bíll\u200d Burns",
    ]
    for name in [*alike, "Bill Burns\u3164", "Bill Burns\u0947", "0wner", "Οwnеr"]:
        assert_problem(ask_to_join(daemon, name), 409, "conflict", "looks too like")
    for name, words in {
        "": "needs a letter",
        " . ": "needs a letter",
        "\u3164\u2800": "needs a letter",
        "a" * 25: "at most 24",
        "a\nb": "U+000A",
        "\x1b[2J": "U+001B",
        "a\u202eb": "U+202E",
        "a\u200bb": "U+200B",
        "a\0b": "must be JSON",
        7: "must be JSON",
    }.items():
        assert_problem(ask_to_join(daemon, name), 400, "invalid", words)
    for body in (b"", b"name=Ada", b'{"name": "\xff"}', b'["Ada"]'):
        assert_problem(daemon.request("POST", "/v1/players", data=body), 400, "invalid", "must be JSON")
    assert_problem(ask_to_join(daemon, "a" * 5000), 413, "too-large", "4 kB")
    assert daemon.request("POST", "/v1/players", data=b'\xef\xbb\xbf{"name": "Saved"}\r\n').status_code == 201


def test_the_owner_lists_renames_and_removes_by_route_and_by_command(start_daemon):
    daemon = start_daemon({"detector": "grid"})
    song = daemon.upload(clicks(20), name="Clicks.wav")["id"]
    ada, bo, cy = join(daemon, "Ada"), join(daemon, "Bo"), Player(daemon, daemon.add_friend("cy"))
    scores = [player.play(song, late_ms=late) for player, late in ((ada, 0), (bo, 60), (cy, 100))]

    def names():
        return [name for name, _ in standings(Player(daemon, daemon.owner_token).board(song))]

    for method in ("PATCH", "DELETE"):
        assert_problem(bo.request(method, f"/v1/players/{ada.id}", json={"name": "x"}), 403, "forbidden")
    assert_problem(daemon.request("PATCH", f"/v1/players/{ada.id}", json={"name": "B0"}), 409, "conflict")
    assert daemon.request("PATCH", f"/v1/players/{ada.id}", json={"name": "ADA"}).json()["name"] == "ADA"
    assert daemon.command("player", "rename", "bo", "Bo B").returncode == 0
    assert names() == ["ADA", "Bo B", "cy"]
    assert token_in(daemon.command("player", "address", str(bo.id)).stdout) == bo.token
    _, line = daemon.command("score", "list", "ada").stdout.splitlines()
    assert line.split()[3:] == [str(scores[0]["score"]), "tunnel", "normal", "ADA", "Clicks"]

    assert daemon.command("score", "remove", str(scores[1]["id"])).returncode == 0
    assert daemon.request("DELETE", f"/v1/players/{ada.id}").status_code == 204
    assert names() == ["cy"]
    for name in ("Bo B", "cy"):
        assert daemon.command("player", "remove", name).returncode == 0
    for removed in (ada, bo, cy):
        assert_problem(removed.request("GET", "/v1/search"), 401, "unauthorized")
    assert names() == [] and daemon.sql("SELECT count(*) FROM runs") == [(0,)]
    for arguments, words in {
        ("player", "remove", "Owner"): "cannot be removed",
        ("player", "remove", "Nobody"): "no player Nobody",
        ("score", "remove", "99"): "no such score",
        ("player", "rename", "Owner"): "usage",
    }.items():
        assert words in daemon.command(*arguments).stderr
    daemon.stop()
    assert daemon.command("player", "rename", "Owner", "Di").returncode == 0
    assert [player["name"] for player in daemon.start().get_json("/v1/players")["players"]] == ["Di"]


def test_the_players_of_one_address_divide_its_rate(start_daemon):
    daemon = start_daemon({"limit.rate": 20})
    greedy, polite, friend = (
        join(daemon, "Greedy"),
        join(daemon, "Polite"),
        Player(daemon, daemon.add_friend("cy")),
    )

    def allowed(player):
        return [player.request("HEAD", "/v1/settings").status_code for _ in range(24)].count(200)

    assert allowed(greedy) < 24
    assert 6 <= allowed(polite) <= 12
    assert_problem(polite.request("GET", "/v1/settings"), 429, "rate-limited", "divided among")
    assert allowed(friend) >= 20


def test_the_players_of_one_address_divide_its_places_in_the_queue(start_daemon):
    daemon = start_daemon({"limit.queue": 16, "limit.upload_rate": 0, "limit.client_timeout": 3600})
    tokens = [join(daemon, name).token for name in ("Ada", "Bo", "Cy", "Di", "Ed")]
    head = "POST /v1/tracks HTTP/1.1\r\nContent-Length: 999999\r\nExpect: 100-continue"
    with contextlib.ExitStack() as held:

        def places_taken(token):
            count = 0
            while held.enter_context(daemon.send(head, token=token)).recv(12).endswith(b"100"):
                count += 1
            return count

        assert [places_taken(token) for token in tokens] == [4, 2, 1, 1, 0]
        assert places_taken(daemon.add_friend("friend")) == 4
        assert daemon.command("player", "remove", "Ada").returncode == 0
        wait_until(lambda: daemon.metric("tactus_jobs") == 8, "her uploads to be dropped")
