"""Boards, replays, fixes and news, and what a sly player might send."""

import itertools
import json
import subprocess

import pytest
from support.boards import Player, join, presses, replay_text, standings
from support.daemon import Daemon, assert_problem
from support.drums import steady_beats, write_drums
from support.songs import clicks

LENGTHS = itertools.count(20)


@pytest.fixture(scope="module")
def daemon(programs, tmp_path_factory):
    running = Daemon(
        programs.tactusd, tmp_path_factory.mktemp("boards") / "data", {"detector": "grid"}
    ).start()
    yield running
    running.stop()


@pytest.fixture(scope="module")
def ada(daemon):
    return join(daemon, "Ada")


@pytest.fixture(scope="module")
def bo(daemon):
    return join(daemon, "Bo")


@pytest.fixture
def song(daemon):
    """A recording that no other test has played."""
    return daemon.upload(clicks(next(LENGTHS)), name="Cy - Clicks.wav")["id"]


def test_one_sets_a_record_another_takes_it_and_the_first_is_told(daemon, ada, bo, song, programs, tmp_path):
    assert bo.board(song)["scores"] == []
    first = ada.play(song, slop_ms=80)
    assert (first["place"], first["players"], first["best"]) == (1, 1, True)
    seen = ada.get("/v1/news")["cursor"]

    board = bo.board(song)
    assert (board["you"], board["rival"]["id"]) == (None, first["id"])
    ghost = tmp_path / "ghost.replay"
    ghost.write_bytes(bo.request("GET", f"/v1/scores/{first['id']}/replay").content)
    watched = subprocess.run(
        [programs.tactus, "--headless", "--replay", ghost], capture_output=True, check=True
    )
    assert json.loads(watched.stdout)["score"] == first["score"]

    second = bo.play(song, slop_ms=10)
    assert standings(ada.board(song)) == [("Bo", second["score"]), ("Ada", first["score"])]
    assert (ada.board(song)["rival"]["id"], bo.board(song)["rival"]) == (second["id"], None)
    news = ada.get("/v1/news", since=seen)
    (beaten,) = news["beaten"]
    assert (beaten["player"], beaten["your_score"], beaten["track"]["title"]) == (
        "Bo",
        first["score"],
        "Clicks",
    )
    assert [(run["id"], run["new"]) for run in news["playing"]] == [(second["id"], True)]
    assert ada.get("/v1/news", since=news["cursor"])["beaten"] == []
    assert bo.get("/v1/news", since=seen)["beaten"] == []

    assert second["challenge"] == f"/play/#challenge={second['id']}"
    opened = Player(daemon, daemon.player_token).get(f"/v1/scores/{second['id']}")
    assert (opened["track"]["id"], opened["course"]) == (song, board["course"])

    assert daemon.request("DELETE", f"/v1/tracks/{song}").status_code == 204
    after = ada.get("/v1/news", since=seen)
    assert after["beaten"] == after["playing"] == [], "a deleted upload is not spoken of"
    assert (after["song_of_the_day"] or {"track": {"id": ""}})["track"]["id"] != song


def test_a_board_has_each_players_best_and_beaten_runs_stay(ada, bo, song):
    middling, best, worst = (ada.play(song, late_ms=late) for late in (60, 0, 100))
    assert [run["best"] for run in (middling, best, worst)] == [True, True, False]
    tied = bo.play(song, late_ms=1)
    assert standings(bo.board(song)) == [("Ada", best["score"]), ("Bo", best["score"])]
    assert bo.board(song, limit=1)["you"]["place"] == tied["place"] == 2
    assert bo.get(f"/v1/scores/{middling['id']}")["score"] == middling["score"]

    assert_problem(bo.request("DELETE", f"/v1/scores/{best['id']}"), 403, "forbidden")
    assert ada.request("DELETE", f"/v1/scores/{best['id']}").status_code == 204
    assert standings(bo.board(song)) == [("Bo", tied["score"]), ("Ada", middling["score"])]
    page = bo.get("/v1/scores", player=ada.id, limit=1)
    following = bo.get("/v1/scores", player=ada.id, limit=1, cursor=page["next"])
    assert [part["scores"][0]["id"] for part in (page, following)] == [worst["id"], middling["id"]]


def test_the_games_own_level_is_the_boards_and_its_autoplay_does_not_count(daemon, ada, programs, tmp_path):
    file = write_drums(tmp_path / "drums.wav", steady_beats(126, 15))
    song, recorded = daemon.upload(file.read_bytes())["id"], tmp_path / "bot.replay"
    play = [programs.tactus, file, "--headless", "--autoplay", "--mode=road", "--set=detector=grid"]
    subprocess.run([*play, "--record", recorded], capture_output=True, check=True)
    replay = recorded.read_text()
    assert_problem(ada.send(song, replay), 422, "refused", "autoplay")
    unmarked = replay.replace("autoplay=1", "autoplay=0")
    assert_problem(ada.send(song, unmarked), 422, "refused", "autoplay")
    lines = unmarked.split("\n")
    delay = lines[3][: lines[3].index("p")]
    lines[3] = lines[3].replace(delay, str(int(delay) + 3), 1)
    sent = ada.send(song, "\n".join(lines))
    assert sent.status_code == 201 and sent.json()["course"] == json.loads(lines[1])["course"]


def test_each_cheat_is_refused_with_its_cause(daemon, ada, song, tmp_path):
    honest, recording = ada.level(song), ada.board(song)["recording"]

    def refused(words, level=honest, inputs=None, to=song, **origin):
        replay = replay_text(level, presses(level) if inputs is None else inputs, **origin)
        assert_problem(ada.send(to, replay), 422, "refused", words)

    def with_rule(**rules):
        return {**honest, "rules": {**honest["rules"], **rules}}

    refused("edited", {**honest, "objects": honest["objects"][:-1]}, recording=recording)
    refused("edited", {**ada.level(song, difficulty="hard"), "difficulty": "normal", "objects": []})
    refused("perfect_points is 1000 instead of 100", with_rule(perfect_points=1000))
    refused("good_ms", with_rule(good_ms=300))
    refused("No fail", with_rule(no_fail=1))
    refused("autoplay", autoplay=1)
    refused("practice", practice=1)
    refused("shield ran out", inputs=[])
    as_long = write_drums(
        tmp_path / "other.wav", [*steady_beats(97, honest["duration"] - 1), honest["duration"] - 0.5]
    )
    for other in (as_long.read_bytes(), clicks(9)):
        other_id = daemon.upload(other)["id"]
        refused("another song", to=other_id, recording=recording)
        refused("another song", to=other_id, recording=ada.board(other_id)["recording"])
        refused("another song", to=other_id)
    assert ada.board(song)["scores"] == []


def test_a_run_counts_once_however_it_is_dressed_up(ada, bo, song):
    level = ada.level(song)
    inputs = presses(level, slop_ms=40)
    replay = replay_text(level, inputs)
    first = ada.send(song, replay).json()
    restyled = {
        **level,
        "stars": 9,
        "difficulty": "expert",
        "rules": {**level["rules"], "scroll_percent": 150},
    }
    copies = [
        replay,
        replay.replace("\n", "\r\n"),
        replay.replace(',"', ',  "'),
        replay.replace("tactus-replay 2", "tactus-replay 1").split("recording=")[0],
        replay_text(restyled, inputs, fix="downbeat:4"),
        replay_text(level, [(-3000, "p0"), (-2990, "r0"), *inputs]),
        bo.request("GET", f"/v1/scores/{first['id']}/replay").text,
    ]
    for copy in copies:
        assert_problem(bo.send(song, copy), 409, "conflict", 'copy of a run that "Ada"')
        again = ada.send(song, copy)
        assert (again.status_code, again.json()["id"]) == (200, first["id"])
    assert [score["id"] for score in bo.board(song)["scores"]] == [first["id"]]


def test_only_the_inputs_of_a_replay_reach_other_players(ada, bo, song):
    level = ada.level(song)
    prompt = {"start": 0, "end": 9, "directions": 0, "text": "Visit my shop"}
    score = ada.send(
        song, replay_text({**level, "prompts": [prompt]}, presses(level)) + "Visit my shop"
    ).json()
    served = bo.request("GET", f"/v1/scores/{score['id']}/replay").text
    assert "shop" not in served and json.loads(served.split("\n")[1]) == level


def test_what_is_no_replay_or_past_a_limit_is_refused(daemon, ada, song):
    level = ada.level(song)
    replay = replay_text(level, presses(level))
    for body, words in {
        "": "not a Tactus replay",
        '{"score": 999999}': "not a Tactus replay",
        replay[:500]: "cut short",
        replay[:-30]: "cut short",
        replay.replace("tactus-replay 2", "tactus-replay 7"): "version 7",
        "tactus-replay 2\n" + "[" * 100_000 + "\n": "not JSON",
        replay_text({**level, "duration": -1}, []): "missing, out of order or out of range",
        replay_text(level, [(time_ms, "p0") for time_ms in range(9000)]): "at input",
        replay_text({**level, "objects": []}, [], fix="detector:mine"): "in the beat fix",
    }.items():
        assert_problem(ada.send(song, body), 400, "invalid", words)
    assert_problem(
        ada.send(song, replay_text({**level, "duration": 170_000}, [])), 413, "too-large", "30 minutes"
    )
    head = f"POST /v1/tracks/{song}/scores HTTP/1.1\r\nContent-Length: 4194305"
    with daemon.send(head, token=ada.token) as before_any_body:
        assert before_any_body.recv(12) == b"HTTP/1.1 413"
    assert_problem(ada.send(song, iter([bytes(1 << 20)] * 5)), 413, "too-large", "4 MB")
    assert_problem(Player(daemon, daemon.player_token).send(song, replay), 403, "forbidden", "join first")
    assert_problem(ada.send("upload-" + "0" * 32, replay), 404, "not-found")
    for query, words in {
        "mode=maze": "tunnel or road",
        "fix=faster": "tempo:half",
        "limit=0": "limit",
    }.items():
        assert_problem(ada.request("GET", f"/v1/tracks/{song}/scores?{query}"), 400, "invalid", words)
    for path in (
        f"tracks/{song}/scores?course={'0' * 64}",
        "courses/0",
        "scores/1e3",
        "scores/999999/replay",
    ):
        assert_problem(ada.request("GET", f"/v1/{path}"), 404, "not-found")


def test_a_beat_fix_has_its_own_course_and_is_offered_to_the_others(ada, bo, song):
    fixed = ada.play(song, fix="tempo:half")
    assert fixed["course"] != bo.board(song)["course"]
    path = f"/v1/tracks/{song}"
    assert bo.get(f"{path}/fixes")["fixes"] == [{"fix": "tempo:half", "players": ["Ada"], "yours": False}]
    (listed,) = bo.get(f"{path}/boards")["boards"]
    assert (listed["course"], listed["fix"], listed["best"]["player"]) == (
        fixed["course"],
        "tempo:half",
        "Ada",
    )
    assert bo.board(song, course=fixed["course"])["fix"] == "tempo:half"

    def share(fix):
        assert bo.request("POST", f"{path}/fixes", json={"fix": fix}).status_code == 204
        return [(shared["fix"], shared["players"]) for shared in bo.get(f"{path}/fixes")["fixes"]]

    assert share("meter:3, preset:Rock") == [("tempo:half", ["Ada"]), ("preset:rock,meter:3", ["Bo"])]
    bo.play(song, fix="tempo:half", slop_ms=20)
    assert [shared["fix"] for shared in bo.get(f"{path}/fixes")["fixes"] if shared["yours"]] == [
        "preset:rock,meter:3"
    ]
    assert share("downbeat:0,tempo:half") == [("tempo:half", ["Ada", "Bo"])]
    assert share("") == [("tempo:half", ["Ada"])]
    assert_problem(
        bo.request("POST", f"{path}/fixes", json={"fix": "preset:rude-word"}), 400, "invalid", "preset"
    )


def test_courses_that_nobody_plays_and_runs_past_the_allowance_make_way(start_daemon):
    daemon = start_daemon({"detector": "grid", "limit.scores_mb": 1})
    ada, song = join(daemon, "Ada"), daemon.upload(clicks(20))["id"]
    oldest, best = ada.play(song, late_ms=70), ada.play(song)
    unplayed = ada.replay(song, difficulty="easy")
    daemon.sql(
        "WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 500)"
        " INSERT INTO boards SELECT 'another', 'road', 'easy', i, i, 0, 0 FROM n"
    )
    ada.board(song, mode="road")
    assert daemon.sql("SELECT count(*), (SELECT count(*) FROM courses) FROM boards") == [(501, 2)]
    assert ada.send(song, unplayed).status_code == 201, "its course is built again"

    daemon.sql("UPDATE scores SET size = 1 << 20 WHERE id = ?", oldest["id"])
    ada.play(song, late_ms=71)
    assert ada.request("GET", f"/v1/scores/{oldest['id']}").status_code == 404
    daemon.sql("UPDATE scores SET size = 1 << 20 WHERE id = ?", best["id"])
    assert_problem(ada.send(song, ada.replay(song, late_ms=72)), 507, "no-space", "limit.scores_mb")
    assert len(ada.get("/v1/scores")["scores"]) == 3, "a refusal removes nothing"
    join(daemon, "Bo").play(song, late_ms=5)
