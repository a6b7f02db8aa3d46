"""The game behind a slow link. `make bench B=uplink` times it."""

import contextlib
import hashlib
import itertools
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.frame_log import PAUSED, read_frames

SLOW = 2e6  # bits a second, where the song takes 4.6 million
SONGS = ".local/share/tactus/songs"
DEEP = ["-ar", "96000", "-ac", "2", "-c:a", "pcm_s24le"]


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    path = tmp_path_factory.mktemp("music") / "night.wav"
    return write_drums(path, steady_beats(120, 12), options=DEEP, title="Night Drive")


@pytest.fixture
def daemon(start_daemon, song):
    return start_daemon(libraries=[song.parent])


@pytest.fixture
def kept(home):
    return lambda pattern: list(home.glob(f"{SONGS}/{pattern}"))


def night_from(server):
    return ["--server", server.address, "--search", "night"]


def part_of(copy):
    return copy.with_name(f"{hashlib.sha256(copy.stem.encode()).hexdigest()}.part")


def test_the_copy_is_only_ever_played(headless, daemon, start_link, song, home, kept):
    from_file = headless.clears(song)
    shutil.rmtree(home / ".local")
    link = start_link(daemon, bits_per_s=SLOW)
    assert headless.clears(*night_from(link)) == from_file
    assert link.bytes_down < song.stat().st_size / 4
    track = daemon.get_json(f"/v1/tracks/{daemon.search('night')['tracks'][0]['id']}")
    (copy,) = kept("*.audio")
    assert copy.name == f"{track['sha256']}.opus.audio"
    with contextlib.closing(sqlite3.connect(home / ".local/share/tactus/player.sqlite")) as store:
        stored = store.execute("SELECT key, file_hash FROM songs").fetchall()
    assert stored == [(track["recording"], track["sha256"])]

    daemon.kill()
    assert headless.clears(*night_from(daemon)) == from_file
    kept("*.json")[0].unlink()
    assert "cannot connect" in headless.complaint(*night_from(daemon), "--headless")
    assert not kept("*.json"), "it is never analysed"

    assert headless.clears(*night_from(daemon.start())) == from_file
    assert copy.with_name(f"{track['sha256']}.audio").read_bytes() == song.read_bytes()


def test_a_part_of_the_copy_is_resumed_and_never_kept_if_it_is_damaged(headless, daemon, start_link, kept):
    link = start_link(daemon, bits_per_s=SLOW)
    headless.clears(*night_from(link))
    (copy,) = kept("*.audio")
    whole = copy.read_bytes()

    def play_after(part):
        for file in (copy, *kept("*.part")):
            file.unlink()
        part_of(copy).write_bytes(part)
        return headless.run(*night_from(link), "--headless")

    for part in (whole[:50000], whole[:49000] + bytes(1000)):
        assert (play_after(part).returncode, copy.read_bytes()) == (0, whole)
    lost_page = whole[:20000] + bytes(100) + whole[20100:50000]
    done = play_after(lost_page)
    assert "not as long as the song" in done.stderr or copy.read_bytes() == whole


def test_a_server_that_cannot_make_the_copy_sends_the_original(
    headless, start_daemon, start_link, song, kept
):
    daemon = start_daemon(libraries=[song.parent])
    daemon.timeline(daemon.search("night")["tracks"][0]["id"])
    daemon.sql("CREATE TRIGGER full BEFORE INSERT ON audio BEGIN SELECT RAISE(FAIL, 'no more'); END")
    link = start_link(daemon, bits_per_s=SLOW)
    with ThreadPoolExecutor() as pool:
        played = pool.submit(headless.clears, *night_from(link))
        wait_until(lambda: "Opus copy failed" in daemon.log, "the refusal")
        link.bits_per_s = 0
        played.result()
    assert [copy.read_bytes() for copy in kept("*.audio")] == [song.read_bytes()]


@pytest.fixture
def drums(tmp_path):
    return write_drums(tmp_path / "music/night.wav", steady_beats(120, 20), title="Night")  # 350 kbit/s


@pytest.fixture
def slow_down_in_play(start_game, start_daemon, start_link, drums, tmp_path):
    def start():
        daemon = start_daemon(libraries=[drums.parent])
        daemon.timeline(daemon.search("night")["tracks"][0]["id"])  # so that only the link holds the bytes up
        link = start_link(daemon, "stall", after=drums.stat().st_size // 5)
        log = tmp_path / "frames"
        game = start_game(
            *night_from(link), "--autoplay", settings={"game.frame_log": log, "net.idle_timeout": 300}
        )
        wait_until(lambda: PAUSED in {frame.phase for frame in read_frames(log)}, "the music to run out")
        link.bits_per_s = 150e3
        link.mend()
        return game, link, lambda: read_frames(log)

    return start


def has_logged(game, words):
    return any(words in entry["message"] for entry in game.log)


def test_a_link_that_slows_during_play_changes_to_the_copy(slow_down_in_play):
    game, _, frames = slow_down_in_play()
    wait_until(lambda: frames()[-1].song_ms > 5000, "play to go on")
    assert [phase for phase, _ in itertools.groupby(frame.phase for frame in frames())].count(PAUSED) == 1
    assert has_logged(game, "Opus copy is fetched")


def test_play_goes_on_from_the_original_if_the_copy_is_bad(slow_down_in_play, drums, home, kept):
    part = part_of(home / f"{SONGS}/{hashlib.sha256(drums.read_bytes()).hexdigest()}.opus.audio")
    part.parent.mkdir(parents=True)
    part.write_bytes(b"not what the server has" * 100)
    game, link, frames = slow_down_in_play()
    wait_until(lambda: has_logged(game, "no Opus copy: the song changed"), "the copy to be given up")
    link.bits_per_s = 0
    wait_until(lambda: frames()[-1].song_ms > 5000 and kept("*.audio"), "play to go on")
    assert [copy.read_bytes() for copy in kept("*.audio")] == [drums.read_bytes()]
    assert not part.exists()
