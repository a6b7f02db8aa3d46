"""The subsonic source: a real supysonic, and a stand-in for the logins that it lacks."""

import socket
import subprocess

import pytest
import requests
from support.daemon import assert_problem, titles, wait_until
from support.songs import encode, tagged_wav

AUDIO = tagged_wav()


class Supysonic:
    def __init__(self, folder):
        self.folder = folder
        self.song = folder / "music/Tides/drive.flac"  # newer releases forget the top folder's cover
        self.url = ""

    def run(self, *commands):
        for command in commands:
            subprocess.run(
                ["supysonic-cli", *command.split()], cwd=self.folder, check=True, capture_output=True
            )

    def write_song(self, audio, title):
        tags = [f"title={title}", "artist=Ada Lindqvist", "album=Tides"]
        self.song.parent.mkdir(parents=True, exist_ok=True)
        encode(audio, self.song, "-y", *(word for tag in tags for word in ("-metadata", tag)))


@pytest.fixture
def supysonic(tmp_path):
    service = Supysonic(tmp_path / "supysonic")
    service.write_song(AUDIO, "Night Drive")
    folder = service.folder
    (folder / "supysonic.conf").write_text(
        f"[base]\ndatabase_uri = sqlite:///{folder}/db.sqlite\n"
        f"[webapp]\ncache_dir = {folder}/cache\n[daemon]\nsocket = {folder}/socket\n"
    )
    service.run("user add alice -p testpw", "folder add music music", "folder scan --foreground music")

    def is_listening():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(reserved.getsockname()) == 0

    # Bound but not listening: the system gives the port to nobody else, yet a server may name it.
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        service.url = f"http://127.0.0.1:{port}"
        command = ["supysonic-server", "-S", "waitress", "-h", "127.0.0.1", "-p", str(port)]
        with subprocess.Popen(command, cwd=folder) as server:
            try:
                wait_until(is_listening, "supysonic")
                yield service
            finally:
                server.kill()


def test_a_real_supysonics_albums_and_playlists(start_daemon, supysonic):
    folder = supysonic.song.parent
    tags = ["title=Kelp", "artist=Ada Lindqvist", "album=Tides", "track=2"]
    encode(
        tagged_wav(seconds=1), folder / "kelp.flac", *(word for tag in tags for word in ("-metadata", tag))
    )
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=red", "-frames", "1", folder / "cover.jpg"],
        check=True,
    )
    supysonic.run("folder scan --foreground --force music")
    login = {
        "sources": "subsonic",
        "subsonic.url": supysonic.url,
        "subsonic.user": "alice",
        "detector": "grid",
    }
    daemon = start_daemon({**login, "subsonic.password": "testpw", "source.remember": 1})

    [album] = daemon.get_json("/v1/albums", wait=100, artist="ada lindqvist")["albums"]
    assert (album["name"], album["artist"], album["tracks"], album["source"]) == (
        "Tides",
        "Ada Lindqvist",
        2,
        "subsonic",
    )
    small = daemon.get(album["cover"], params={"size": 64})
    assert small.headers["Content-Type"] == "image/jpeg"
    daemon.sql("UPDATE thumbnails SET stamp = 'week 1', bytes = x'ff'", file="thumbnails.db")
    assert daemon.get(album["cover"], params={"size": 64}).content == small.content
    songs = daemon.get_json("/v1/tracks", album_id=album["id"])
    assert titles(songs) == ["Night Drive", "Kelp"]
    drive, kelp = (track["id"] for track in songs["tracks"])

    entries = [song.removeprefix("subsonic-") for song in (kelp, drive, kelp)]
    fields = {"u": "alice", "p": "testpw", "c": "test", "v": "1.12.0", "name": "Trip", "songId": entries}
    requests.get(f"{supysonic.url}/rest/createPlaylist.view", params=fields, timeout=100)
    [trip] = wait_until(lambda: daemon.get_json("/v1/playlists")["playlists"], "the new playlist")
    assert titles(daemon.get_json("/v1/tracks", playlist=trip["id"])) == ["Kelp", "Night Drive", "Kelp"]
    daemon.timeline(drive)
    assert titles(daemon.get_json("/v1/tracks", playlist=trip["id"], analyzed="true")) == ["Night Drive"]
    assert_problem(daemon.get("/v1/tracks", params={"album_id": trip["id"]}), 404, "not-found")

    refused = start_daemon({**login, "subsonic.password": "wrong"}).get_json("/v1/albums", wait=100)
    assert (refused["albums"], [error["source"] for error in refused["errors"]]) == ([], ["subsonic"])


def test_a_real_supysonic(start_daemon, supysonic):
    url = supysonic.url
    login = {"sources": "subsonic", "subsonic.url": url, "subsonic.user": "alice", "detector": "grid"}
    daemon = start_daemon({**login, "subsonic.password": "testpw", "subsonic.api_key": "it has no keys"})
    for query in (
        "night drive",
        "drive night",
        "lindqvist",
        "lindqvist ada",
        "tides",
        "lindqvist ada night drive",
    ):
        found = daemon.search(query)
        assert (titles(found), found["errors"]) == (["Night Drive"], []), query
    assert titles(daemon.search("night swim")) == []
    track = found["tracks"][0]
    assert (track["artist"], track["duration"]) == ("Ada Lindqvist", 2)
    assert daemon.audio(track["id"]) == supysonic.song.read_bytes()
    assert "not-found" in daemon.failure("subsonic-00000000-0000-0000-0000-000000000000")

    assert daemon.timeline(track["id"])["duration"] == 2
    supysonic.write_song(tagged_wav(seconds=1), "Night Walk")
    assert daemon.timeline(track["id"])["duration"] == 1, "even before the server has scanned it"
    supysonic.run("folder scan --foreground --force music")
    assert titles(daemon.search("night")) == ["Night Walk"]
    assert daemon.get_json(f"/v1/tracks/{track['id']}")["title"] == "Night Walk"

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


def test_a_server_without_keys_is_given_a_token_or_says_what_it_needs(start_daemon, subsonic):
    subsonic.takes_keys = False
    subsonic.add("Song", "Ada", AUDIO)
    settings = {"sources": "subsonic", "subsonic.api_key": subsonic.api_key, **subsonic.settings}
    assert titles(start_daemon(settings).search("song")) == ["Song"]
    assert not any("&p=" in request for request in subsonic.requests)
    refused = start_daemon({**settings, "subsonic.user": ""}).search("song")
    assert "no login by key" in refused["errors"][0]["detail"]


def test_a_song_replaced_by_one_of_the_same_size_is_fetched_again(start_daemon, subsonic):
    song = subsonic.add("Song", "Ada", AUDIO)
    daemon = start_daemon({"sources": "subsonic", "detector": "grid", **subsonic.settings})
    loudness = daemon.timeline(song.id)["loudness"]
    assert (daemon.audio(song.id), song.downloads) == (AUDIO, 1)
    song.audio = AUDIO.replace(b"\xff\x7f", b"\x00\x10")
    assert daemon.timeline(song.id)["loudness"] < loudness - 6
    assert (daemon.audio(song.id), song.downloads) == (song.audio, 2)
