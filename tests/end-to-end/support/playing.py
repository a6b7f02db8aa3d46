"""Songs and steps that the tests of the window share."""

import configparser

import pytest

from .drums import steady_beats, write_drums

SONG_SECONDS = 5


@pytest.fixture(scope="session")
def short_song(tmp_path_factory):
    """Night Drive, by Ada, alone in its folder."""
    path = tmp_path_factory.mktemp("music") / "drive.mp3"
    return write_drums(path, steady_beats(140, SONG_SECONDS), title="Night Drive", artist="Ada")


@pytest.fixture
def short_server(start_daemon, short_song):
    return start_daemon(libraries=[short_song.parent])


def saved_settings(home):
    """The game's settings file, as {"audio.volume": "0.5"}."""
    parser = configparser.ConfigParser()
    parser.read_string("[DEFAULT]\n" + (home / ".config/tactus/tactus.ini").read_text())
    values = dict(parser.defaults())
    for section in parser.sections():
        values |= {f"{section}.{key}": value for key, value in parser.items(section)}
    return values
