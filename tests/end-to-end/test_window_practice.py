"""Fail a song, practise the passage and beat it; and seek about in a replay."""

import json
import sqlite3
import subprocess

import pytest
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.frame_log import PAUSED, PLAYING, read_frames
from support.playing import play_along

RULES = {"rules.miss_damage": 400}


def stored_runs(home):
    with sqlite3.connect(home / ".local/share/tactus/player.sqlite") as database:
        return [score for (score,) in database.execute("SELECT score FROM runs ORDER BY id")]


def test_fail_practise_and_beat_it(start_game, programs, home, tmp_path):
    song = write_drums(tmp_path / "song.wav", steady_beats(150, 8))
    arguments = [song, "--difficulty", "hard", "--server", tmp_path / "none"]
    printed = subprocess.run([programs.tactus, *arguments, "--print-level"], check=True, capture_output=True)
    platforms = json.loads(printed.stdout)["objects"]
    log, replay = tmp_path / "frames", tmp_path / "run.replay"
    game = start_game(
        *arguments, "--record", replay, settings={"game.frame_log": log, "video.fps_limit": 8, **RULES}
    )
    game.wait_screen("results")
    failed_replay = replay.read_text()

    wait_until(lambda: game.pad("Up") or game.focus().name == "Misses", "the results to take keys")
    game.pad("A")
    game.wait_focus("Start")
    game.click("Song")
    game.go_to("Speed")
    game.key("Right", "Right")
    game.pad_choose("Start")
    game.wait_screen("play")
    play_along(game, log, platforms, speed=0.85)
    lap = game.wait(
        lambda: next((e["message"] for e in game.log if e["message"].startswith("lap ")), None), "a lap"
    )
    assert lap == f"lap 1 at 85%: 0 of {len(platforms)} missed"
    game.pad("Start")
    game.wait_focus("Start")
    assert stored_runs(home) == [0]
    assert replay.read_text() == failed_replay

    game.click("Play the song")
    game.wait_screen("play")
    play_along(game, log, platforms)
    game.wait_screen("results")
    assert "Misses" not in game.names()
    assert stored_runs(home)[1] >= 100 * len(platforms)


def test_a_replay_seeks_by_keys_mouse_and_gamepad(start_game, programs, tmp_path):
    song = write_drums(tmp_path / "song.wav", steady_beats(120, 40))
    replay, log = tmp_path / "bot.replay", tmp_path / "frames"
    subprocess.run(
        [programs.tactus, song, "--headless", "--autoplay", "--record", replay],
        check=True,
        capture_output=True,
    )
    game = start_game(
        song,
        "--replay",
        replay,
        "--server",
        tmp_path / "none",
        settings={"game.frame_log": log, "video.fps_limit": 8},
    )

    def wait_still_at(seconds):
        there = pytest.approx((PAUSED, 1000 * seconds), abs=300, rel=0)
        wait_until(
            lambda: (last := read_frames(log)[-1]).phase == PAUSED and last[1:3] == there, f"{seconds} s"
        )

    game.wait_screen("play")
    game.key("Return")
    game.type("5")
    wait_still_at(20)
    game.key("Left")
    wait_still_at(15)
    game.click("Seek", across=0.5)
    wait_still_at(20)
    game.pad("Right")
    wait_still_at(25)
    game.pad("Up", "Up", "Up", "Up", "A")
    first, *_, last = wait_until(
        lambda: (
            len(frames := [f for f in read_frames(log) if f.phase == PLAYING and f.song_ms > 25500]) > 8
            and frames
        ),
        "play to go on",
    )
    assert 1000 * (last.song_ms - first.song_ms) / (last.clock_us - first.clock_us) > 1.4, "at double speed"
    game.key("End")
    game.wait_screen("results")
