"""From launch to results, as a new player goes: no server set up, and only the keyboard."""

import json
import re
import subprocess

import pytest
from support.playing import saved_settings


def replay_result(programs, replay):
    command = [programs.tactus, "--headless", "--replay", replay]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


@pytest.mark.parametrize("mode", ["tunnel", "road"])
def test_search_to_results(start_game, programs, short_song, home, tmp_path, mode):
    replay = tmp_path / "run.replay"
    game = start_game("--record", replay, settings={"game.music_folder": short_song.parent}, first_run=True)
    assert "Calibrate" in game.names()

    game.type("drive night")
    game.key("Return")
    game.wait_focus("Night Drive")
    game.key("Return")
    game.wait_screen("song")
    assert game.focus().name == "Play"
    assert "Replay 1" not in game.names()
    if mode == "road":
        game.key("Up", "Up", "Right", "Down", "Down")
    game.key("Return", "Right", "Return")  # past the offer of a lesson, faster than frames are drawn

    game.wait_screen("play")
    game.desktop.press(*["Left", "Up", "Right", "Down"] * 3)
    game.wait_screen("results")
    assert game.focus().name == "Play again"
    game.key("Escape")
    game.wait_screen("song")
    assert "Replay 1" in game.names()

    game.key("Escape")
    game.choose("Quit")
    assert game.process.wait(60) == 0
    assert saved_settings(home)[f"game.{mode}_taught"] == "true"
    level, end = json.JSONDecoder().raw_decode(text := replay.read_text().split("\n", 1)[1])
    assert level["mode"] == mode
    assert re.search(r"\dp\d", text[end:]), "the presses are in the replay"
    result = replay_result(programs, replay)
    assert result["finished"]
    assert (
        result["hits"] + result["misses"] == sum(thing["kind"] != "marker" for thing in level["objects"]) > 0
    )


def test_a_lost_focus_and_an_unplugged_gamepad_pause(start_game, short_song):
    game = start_game(short_song)
    game.wait_screen("play")
    game.desktop.go_away()
    game.wait_screen("pause")
    game.widget("Resume")
    game.pad("Down", "A")  # in another program
    assert (game.screen, game.focus().name) == ("pause", "Resume")
    game.desktop.come_back()
    game.key("F2")  # arrives only once the focus is back

    game.pad_choose("Resume")
    game.wait_screen("play")
    game.pad_line("unplug")
    game.wait_screen("pause")
    game.wait_shown("disconnected")
    game.choose("Resume")
    game.wait_screen("results")
