"""The game's command line, on the player's own files."""

import struct
import subprocess

import pytest
from support.drums import steady_beats, write_drums


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    return write_drums(tmp_path_factory.mktemp("songs") / "Näïve – 夜.flac", steady_beats(126, 20))


def test_a_recorded_run_replays_to_one_score_at_any_frame_rate(headless, song, tmp_path):
    replay = tmp_path / "run.replay"
    result = headless.clears(song, "--mode", "road", "--difficulty", "hard", "--record", replay)
    assert list(result) == ["finished", "score", "max_combo", "hits", "misses"]
    assert headless.output("--replay", replay, "--headless", "--fps", 15) == result
    assert headless.output(song, "--replay", replay, "--headless", "--fps", 1000) == result
    other = write_drums(tmp_path / "other.wav", steady_beats(120, 5))
    assert "another song" in headless.complaint(other, "--replay", replay, "--headless")


def test_a_lost_run_is_no_failure(headless, song):
    result = headless.output(song, "--headless", "--difficulty", "expert")
    assert not result["finished"]
    assert result["misses"] > 0 == result["hits"]


def test_a_level_is_the_same_from_a_kept_timeline_and_from_a_damaged_one(headless, song, home):
    level = headless.output(song, "--print-level")
    assert (level["mode"], level["difficulty"]) == ("tunnel", "normal")
    assert {thing["kind"] for thing in level["objects"]} == {"platform"}
    assert headless.output(song, "--print-level") == level
    (kept,) = (home / ".local/share/tactus/songs").iterdir()
    kept.write_text(kept.read_text()[:500])
    assert headless.output(song, "--print-level") == level


def test_a_retagged_song_is_not_analysed_again(headless, song, home, tmp_path):
    level = headless.output(song, "--print-level")
    (kept,) = (home / ".local/share/tactus/songs").iterdir()
    inode = kept.stat().st_ino
    retagged = tmp_path / "moved.flac"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", song, "-c", "copy", "-metadata", "genre=Pop", retagged], check=True
    )
    assert headless.output(retagged, "--print-level") == level
    assert [path.stat().st_ino for path in kept.parent.iterdir()] == [inode]


@pytest.mark.parametrize(("mode", "score"), [("tunnel", 132), ("road", 120)])
def test_settings_and_replays_of_the_first_release_are_read(headless, programs, mode, score):
    data = programs.root / "tests/data/game-1"
    replay = ["--replay", data / f"{mode}.replay", "--config", data / "tactus.ini"]
    assert headless.output(data / "drive.mp3", *replay, "--headless")["score"] == score


def test_a_damaged_store_is_named_and_left_alone(headless, song, home):
    store = home / ".local/share/tactus/player.sqlite"
    store.parent.mkdir(parents=True)
    store.write_bytes(b"my scores, once" * 100)
    done = headless.run(song, "--headless")
    assert done.returncode == 0
    assert "scores will not be saved" in done.stderr
    assert store.read_bytes() == b"my scores, once" * 100


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--headless"], 2, "nothing to play"),
        (["a.mp3", "--search", "b"], 2, "one song"),
        (["a.mp3", "--mode", "flying"], 2, "flying"),
        (["a.mp3", "--headless", "--fps", "0"], 2, "--fps"),
        (["a.mp3", "--screenshot", "a.png"], 2, "SECONDS:FILE"),
        (["--record", __file__], 2, "will not replace it"),
        (["missing.mp3", "--headless"], 1, "missing.mp3: No such file"),
        ([__file__, "--print-level"], 1, "not audio"),
        (["--replay", __file__, "--headless"], 1, "replay"),
        (["--set", "keys.left=Lefty"], 1, '"Lefty" is no key'),
        (["--sandbox", "--screenshot", "1:a.png"], 1, "needs a display"),
    ],
)
def test_a_mistake_is_named(headless, arguments, status, cause):
    assert cause in headless.complaint(*arguments, status=status)


def test_a_screenshot_has_the_size_asked_for(programs, song, display, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    picture = tmp_path / "a:b.png"
    size = ["--set", "video.width=400", "--set", "video.height=300", "--set", "video.quality=low"]
    subprocess.run([programs.tactus, song, "--screenshot", f"18.5:{picture}", *size], check=True, timeout=120)
    png = picture.read_bytes()
    assert struct.unpack(">II", png[16:24]) == (400, 300)
    assert len(png) > 20_000, "a picture this small is blank"
