"""A player who is steadily late is measured, and one press corrects it."""

import json
import subprocess
import time

from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.frame_log import PLAYING, read_frames
from support.playing import saved_settings

FIGURE_S = (0, 0.6, 1.2, 1.5)


def tap_at(game, monotonic_s, button):
    time.sleep(max(monotonic_s - time.monotonic(), 0))
    game.pad_line(f"down Pad {button}\nup Pad {button}")


def saved_offset(game, home):
    assert game.stop() == 0
    return int(saved_settings(home)["audio.offset"])


def test_calibration_finds_a_long_delay(start_game, home, tmp_path):
    game = start_game("--server", tmp_path / "none", settings={"video.fps_limit": 5}, first_run=True)
    game.choose("Calibrate")
    game.pad_choose("Test the sound")
    first_s = time.monotonic() + 2 + 0.65
    for figure in range(4):
        for cue_s in FIGURE_S:
            tap_at(game, first_s + 2.4 * figure + cue_s, "X")
    game.wait_focus("Use it")
    game.pad("A")
    game.wait_shown("offset is saved")
    assert 400 < saved_offset(game, home) <= 1000


def test_the_results_offer_to_correct_late_play(start_game, programs, home, tmp_path):
    song = write_drums(tmp_path / "song.wav", steady_beats(150, 20))
    arguments = [song, "--difficulty", "expert", "--server", tmp_path / "none"]
    printed = subprocess.run([programs.tactus, *arguments, "--print-level"], check=True, capture_output=True)
    log = tmp_path / "frames"
    game = start_game(
        *arguments, settings={"game.frame_log": log, "rules.no_fail": True, "video.fps_limit": 5}
    )
    game.pad_line("plug")
    wait_until(lambda: [frame for frame in read_frames(log) if frame.song_ms > 0], "the song")
    for platform in json.loads(printed.stdout)["objects"]:
        # A frame is logged after it is drawn, so the quickest one says best when the song began.
        zero_s = min(
            frame.clock_us / 1e6 - frame.song_ms / 1e3
            for frame in read_frames(log)[-8:]
            if frame.phase == PLAYING
        )
        move = platform["move"]
        button = "Up" if move == 4 else "Left" if move < 0 else "Right" if move else "Down"
        tap_at(game, zero_s + platform["time"] + 0.03, button)
    game.wait_screen("results")
    (offer,) = (name for name in game.names() if name.endswith("Correct it"))
    game.choose(offer)
    assert offer == f"You play {saved_offset(game, home)} ms late. Correct it"
