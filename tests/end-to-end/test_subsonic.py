"""The subsonic source: a real supysonic, and a stand-in for the logins that it lacks."""

import socket
import subprocess

import pytest
from support.daemon import titles, wait_until
from support.songs import tagged_wav

AUDIO = tagged_wav()


@pytest.fixture
def supysonic(tmp_path):
    """Its URL, and the one song that it holds."""
    folder = tmp_path / "supysonic"
    song = folder / "music/drive.flac"
    song.parent.mkdir(parents=True)
    tags = ["-metadata", "title=Night Drive", "-metadata", "artist=Ada Lindqvist"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", "-", *tags, song], input=AUDIO, check=True)
    (folder / "supysonic.conf").write_text(
        f"[base]\ndatabase_uri = sqlite:///{folder}/db.sqlite\n"
        f"[webapp]\ncache_dir = {folder}/cache\n[daemon]\nsocket = {folder}/socket\n"
    )
    for command in ("user add alice -p testpw", "folder add music music", "folder scan --foreground music"):
        subprocess.run(["supysonic-cli", *command.split()], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]

    def is_listening():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = ["supysonic-server", "-S", "waitress", "-h", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            wait_until(is_listening, "supysonic")
            yield f"http://127.0.0.1:{port}", song
        finally:
            server.kill()


def test_a_real_supysonic(start_daemon, supysonic):
    url, song = supysonic
    login = {"sources": "subsonic", "subsonic.url": url, "subsonic.user": "alice"}
    daemon = start_daemon({**login, "subsonic.password": "testpw"})
    for query in ("night drive", "drive night", "lindqvist ada night drive"):
        found = daemon.search(query)
        assert (titles(found), found["errors"]) == (["Night Drive"], []), query
    assert titles(daemon.search("night swim")) == []
    track = found["tracks"][0]
    assert (track["artist"], track["duration"]) == ("Ada Lindqvist", 2)
    assert daemon.audio(track["id"]) == song.read_bytes()
    assert "not-found" in daemon.failure("subsonic-00000000-0000-0000-0000-000000000000")

    lost = start_daemon({**login, "subsonic.url": url + "/app"}).search("night")
    assert "subsonic.url" in lost["errors"][0]["detail"]
    refused = start_daemon({**login, "subsonic.password": "wrong"}).search("night")
    assert "subsonic.password" in refused["errors"][0]["detail"]


def test_a_token_keeps_the_password_off_the_wire_and_out_of_messages(start_daemon, subsonic):
    song = subsonic.add("Song", "Ada", AUDIO, fault="refused")
    daemon = start_daemon({"sources": "subsonic", "log.level": "debug", **subsonic.settings})
    assert titles(daemon.search("song")) == ["Song"]
    assert "Not allowed to stream" in daemon.failure(song.id)
    song.fault = "short"
    assert "cut short" in daemon.failure(song.id)
    assert all("&t=" in request and "&p=" not in request for request in subsonic.requests)
    assert len(set(subsonic.requests)) == len(subsonic.requests), "each request has a fresh salt"
    assert subsonic.password not in daemon.log
    assert "&t=" not in daemon.log


def test_an_api_key_logs_in_without_a_user(start_daemon, subsonic):
    song = subsonic.add("Song", "Ada", AUDIO)
    daemon = start_daemon(
        {"sources": "subsonic", "subsonic.url": subsonic.url, "subsonic.api_key": subsonic.api_key}
    )
    assert daemon.audio(song.id) == AUDIO
