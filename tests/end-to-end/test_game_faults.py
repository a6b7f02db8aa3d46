"""The windowed game when its sound device, its link, its server or the game itself goes away."""

import contextlib
import fcntl
import itertools
import os
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.frame_log import COUNT_IN, PAUSED, PLAYING, read_frames
from support.playing import saved_settings
from support.small_disk import fill


@pytest.fixture
def frame_log(tmp_path):
    return tmp_path / "frames"


def wait_for_frame(frame_log, condition, what):
    return wait_until(lambda: next(filter(condition, read_frames(frame_log)[-1:]), None), what)


def assert_resumes_in_place(frame_log, paused):
    wait_for_frame(frame_log, lambda frame: frame.song_ms > paused.song_ms, "play to go on")
    since = [frame for frame in read_frames(frame_log) if frame.clock_us >= paused.clock_us]
    assert [phase for phase, _ in itertools.groupby(frame.phase for frame in since)][-3:] == [
        PAUSED,
        COUNT_IN,
        PLAYING,
    ]
    assert {frame.song_ms for frame in since if frame.phase != PLAYING} == {paused.song_ms}


def test_losing_the_sound_server_pauses_until_it_is_back(start_game, sound_server, frame_log, tmp_path):
    song = write_drums(tmp_path / "song.wav", steady_beats(120, 20))
    game = start_game(song, "--autoplay", settings={"game.frame_log": frame_log}, env=sound_server.client_env)
    wait_for_frame(frame_log, lambda frame: frame.song_ms > 300, "the song")
    sound_server.stop()
    paused = wait_for_frame(frame_log, lambda frame: frame.phase == PAUSED, "the pause")
    game.wait_focus("Settings")
    assert "Resume" not in game.names()
    sound_server.start()
    assert_resumes_in_place(frame_log, paused)


def test_a_song_starts_on_part_of_its_audio_and_waits_when_that_runs_dry(
    start_game, start_daemon, start_link, frame_log, home, tmp_path
):
    # Nearly all of the bytes are in the first seconds, so what looks like a safe buffer is soon used up.
    song = tmp_path / "music/burst.flac"
    song.parent.mkdir()
    noise = ["-f", "lavfi", "-i", "anoisesrc=duration=3:seed=1,apad=whole_dur=40"]
    cover = ["-f", "lavfi", "-i", "color=red:16x16:d=1:r=1", "-map", "0", "-map", "1", "-c:v", "png"]
    subprocess.run(
        ["ffmpeg", "-v", "error", *noise, *cover, "-disposition:v", "attached_pic", song], check=True
    )
    daemon = start_daemon(libraries=[song.parent])
    daemon.timeline(daemon.search("burst")["tracks"][0]["id"])
    link = start_link(daemon, "stall", after=song.stat().st_size * 2 // 3)
    settings = {"game.frame_log": frame_log, "net.idle_timeout": 300}
    game = start_game("--server", link.address, "--search", "burst", "--autoplay", settings=settings)
    paused = wait_for_frame(frame_log, lambda frame: frame.phase == PAUSED, "the pause")
    assert paused.song_ms < 3000
    game.wait_focus("Settings")
    assert "Resume" not in game.names(), "it goes on by itself"
    assert daemon.player_token not in Path(f"/proc/{game.process.pid}/cmdline").read_text()
    wait_until(lambda: list(home.glob(".local/share/tactus/songs/*.cover")), "the cover from the server")
    link.sever()
    game.widget("Try again")
    link.mend()
    game.choose("Try again")
    assert_resumes_in_place(frame_log, paused)


def serve_noise(start_daemon, folder, name):
    """A minute of evenly spread bytes. Returns the daemon, which has analysed them, and their size."""
    folder.mkdir()
    noise = ["-f", "lavfi", "-i", "anoisesrc=duration=60:seed=1:sample_rate=16000", "-b:a", "48k"]
    subprocess.run(["ffmpeg", "-v", "error", *noise, folder / name], check=True)
    daemon = start_daemon(libraries=[folder])
    daemon.timeline(daemon.search("noise")["tracks"][0]["id"])
    return daemon, (folder / name).stat().st_size


def test_play_goes_on_while_the_server_is_away(
    start_game, start_daemon, start_link, frame_log, home, tmp_path
):
    daemon, size = serve_noise(start_daemon, tmp_path / "music", "noise.mp3")
    link = start_link(daemon, "stall", after=size * 3 // 4)
    settings = {"game.frame_log": frame_log, "net.idle_timeout": 300}
    game = start_game("--server", link.address, "--search", "noise", "--autoplay", settings=settings)
    wait_for_frame(frame_log, lambda frame: frame.song_ms > 0, "the song")
    daemon.kill()
    link.sever()
    tries = link.connections
    wait_until(lambda: link.connections > tries + 3, "several tries")
    daemon.start()
    link.mend()
    wait_until(lambda: list(home.glob(".local/share/tactus/songs/*.audio")), "the rest of the song")
    assert PAUSED not in {frame.phase for frame in read_frames(frame_log)}
    assert not [text for text in game.shown if "server" in text]


def test_a_song_with_its_index_last_is_waited_for(start_game, start_daemon, start_link, frame_log, tmp_path):
    daemon, size = serve_noise(start_daemon, tmp_path / "music", "noise.m4a")
    link = start_link(daemon, "stall", after=size * 3 // 4)
    settings = {"game.frame_log": frame_log, "net.idle_timeout": 300}
    game = start_game("--server", link.address, "--search", "noise", "--autoplay", settings=settings)
    game.wait(lambda: "the song cannot start yet" in [entry["message"] for entry in game.log], "the refusal")
    assert game.screen == "loading"
    link.mend()
    wait_for_frame(frame_log, lambda frame: frame.song_ms > 0, "the song")
    assert not {PAUSED, COUNT_IN} & {frame.phase for frame in read_frames(frame_log)}


def test_on_a_full_disk_copies_make_way_and_scores_are_saved(start_game, short_server, small_disk):
    old_copy = small_disk / ".local/share/tactus/songs/old.audio"
    old_copy.parent.mkdir(parents=True)
    old_copy.write_bytes(bytes(5 << 20))
    fill(small_disk)
    game = start_game(
        "--server", short_server.address_file, env={"HOME": str(small_disk)}, settings={"rules.no_fail": True}
    )
    assert not old_copy.exists()
    fill(small_disk)  # again, with no copy left to remove
    game.choose("Night Drive")
    game.wait_screen("song")
    game.choose("Play")
    game.wait_screen("play")
    fill(small_disk)
    game.wait_screen("results")
    game.key("Escape")
    game.click("Difficulty: Hard")
    assert game.stop() == 0
    assert not [text for text in game.shown if "off the board" not in text]
    assert saved_settings(small_disk)["game.difficulty"] == "hard"
    with contextlib.closing(sqlite3.connect(small_disk / ".local/share/tactus/player.sqlite")) as store:
        assert store.execute("SELECT finished, no_fail FROM runs").fetchall() == [(1, 1)]


def is_served(folder):
    with (folder / "serving.lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def private_server_of(game):
    children = Path(f"/proc/{game.process.pid}/task").glob("*/children")
    (child,) = (int(pid) for listing in children for pid in listing.read_text().split())
    return child


def test_the_private_server_comes_back_and_ends_with_a_killed_game(start_game, home):
    write_drums(home / "Music/night.wav", title="Night Drive")
    write_drums(home / "Music/noon.wav", title="High Noon")
    game = start_game()
    game.widget("High Noon")
    os.kill(private_server_of(game), signal.SIGKILL)
    game.type("night")
    game.key("Return")
    game.wait(lambda: "High Noon" not in [widget.name for widget in game.widgets or []], "the new search")
    game.widget("Night Drive")

    game.desktop.press("F11")
    settings = home / ".config/tactus/tactus.ini"
    wait_until(lambda: settings.exists() and "fullscreen = true" in settings.read_text(), "the setting")
    folder = home / ".local/share/tactus/private-server"
    wait_until(lambda: is_served(folder), "the private server to come back")
    game.process.kill()
    wait_until(lambda: not is_served(folder), "the private server to end")


def test_a_dropped_file_plays_with_no_server_and_a_press_between_frames_counts(
    start_game, frame_log, tmp_path
):
    song = write_drums(tmp_path / "100% Motörhead #1.flac")
    replay = tmp_path / "run.replay"
    no_server = tmp_path / "no-such-address"
    settings = {"game.frame_log": frame_log, "video.fps_limit": 4, "rules.no_fail": True}
    game = start_game("--server", no_server, "--record", replay, settings=settings)
    game.desktop.drop(song)
    game.wait_screen("song")
    game.key("Return")
    wait_for_frame(frame_log, lambda frame: frame.phase == PLAYING, "the run")
    game.desktop.press("Right")
    game.key("Escape")
    assert game.stop() == 0
    assert [line.lstrip("0123456789") for line in replay.read_text().splitlines()[3:-4]] == ["p1", "r1"]
