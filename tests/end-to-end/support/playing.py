"""Songs and steps that the tests of the window share."""

import configparser

import pytest

from .daemon import wait_until
from .drums import steady_beats, write_drums
from .frame_log import read_steps

SONG_SECONDS = 5


@pytest.fixture(scope="session")
def short_song(tmp_path_factory):
    """Night Drive, by Ada, alone in its folder."""
    path = tmp_path_factory.mktemp("music") / "drive.mp3"
    return write_drums(path, steady_beats(140, SONG_SECONDS), title="Night Drive", artist="Ada")


@pytest.fixture
def short_server(start_daemon, short_song):
    return start_daemon(libraries=[short_song.parent])


def play_along(game, log, platforms, speed=1.0):
    """Taps are stamped ahead from the music's own clock, so a busy machine cannot move them."""
    seen = len(read_steps(log, "zero"))
    zero_us = wait_until(lambda: read_steps(log, "zero")[seen + 1 :], "the music")[-1]
    for platform in platforms:
        move = platform["move"]
        button = "Up" if move == 4 else "Left" if move < 0 else "Right" if move else "Down"
        game.pad_tap_at(zero_us + 1e6 * platform["time"] / speed, button)


def saved_settings(home):
    """The game's settings file, as {"audio.volume": "0.5"}."""
    parser = configparser.ConfigParser()
    parser.read_string("[DEFAULT]\n" + (home / ".config/tactus/tactus.ini").read_text())
    values = dict(parser.defaults())
    for section in parser.sections():
        values |= {f"{section}.{key}": value for key, value in parser.items(section)}
    return values
