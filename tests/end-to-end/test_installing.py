"""The optimised programs, as a new user meets them: `make play` and `make install`."""

import json
import os
import subprocess

import pytest
from support.daemon import Daemon
from support.drums import write_drums
from support.window import CHEAP, SEASONED, Game


@pytest.fixture(autouse=True)
def outside_make(monkeypatch):
    """The tests run under a make that has chosen the sanitised build."""
    for name in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "SANITIZE"):
        monkeypatch.delenv(name, raising=False)


def test_make_play_from_a_name_to_the_results(programs, display, tmp_path):
    settings = {"log.level": "debug", "log.format": "json", **CHEAP, **SEASONED, "game.difficulty": "expert"}
    variables = {"TACTUS_" + key.upper().replace(".", "_"): str(value) for key, value in settings.items()}
    game = Game(["make", "-C", programs.root, "play"], display, tmp_path, variables)
    try:
        game.wait_screen("search")
        game.window = game.xdotool("search", "--sync", "--name", "Tactus").split()[-1]
        game.xdotool("windowfocus", "--sync", game.window)
        game.type("armygeddon")
        game.key("Return")
        game.wait_focus("Armygeddon")
        game.key("Return")
        game.wait_screen("song")
        game.choose("Play")
        game.wait_screen("play")
        game.xdotool("key", "--delay", 200, *["Left", "Right"] * 10)  # badly, so that the shield soon runs out
        game.wait_screen("results")
        seen = [entry["name"] for entry in game.log if entry["message"] == "screen"]
        assert seen == ["search", "loading", "song", "play", "results"]
    finally:
        game.stop()
        game.release()


def test_an_installed_game_finds_and_plays_a_demo_song(programs, tmp_path):
    make = ["make", "-s", "-C", programs.root, f"PREFIX={tmp_path}/my prefix"]
    subprocess.run([*make, "install"], check=True)
    prefix = tmp_path / "my prefix"
    command = [prefix / "bin/tactus", "--search", "stairs blkrbt", "--headless", "--autoplay"]
    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert result["finished"] and result["hits"] > 100 and result["misses"] == 0
    assert "\\-\\-listen" in (prefix / "share/man/man1/tactusd-serve.1").read_text()
    assert "CC BY-SA" in (prefix / "share/tactus/demo/CREDITS.txt").read_text()
    subprocess.run([*make, "uninstall"], check=True)
    assert [name for _, _, names in os.walk(prefix) for name in names] == []


def test_an_analysis_past_its_memory_limit_fails_alone(programs, tmp_path):
    """Here because the limit is off under the sanitisers."""
    daemon = Daemon(programs.root / "build/tactusd", tmp_path / "data", {"jobs.memory_mb": 1}).start()
    try:
        reply = daemon.request("POST", "/v1/tracks", data=write_drums(tmp_path / "a.wav").read_bytes())
        assert reply.status_code == 422 and "jobs.memory_mb" in reply.json()["detail"]
        assert daemon.get_json("/v1/health")["status"] == "ok"
    finally:
        daemon.stop()
