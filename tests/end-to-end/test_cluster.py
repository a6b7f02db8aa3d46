"""deploy/nginx.conf, with a real nginx in front of two daemons."""

import os
import re
import socket
import subprocess
from types import SimpleNamespace

import pytest
import requests
from support.boards import join, standings
from support.daemon import assert_problem
from support.drums import steady_beats, write_drums
from support.songs import clicks

TOKEN = "shared-by-both-nodes-0123456789"
SONG_COUNT = 16  # enough that each node all but surely gets some


@pytest.fixture
def cluster(start_daemon, archive, programs, tmp_path):
    """Gives (call through nginx, the two daemons)."""
    settings = {**archive.settings, "sources": "upload,archive", "auth.player_tokens": TOKEN}
    nodes = [start_daemon(settings), start_daemon(settings)]
    listener = socket.create_server(("127.0.0.1", 0))  # nginx inherits it, so nothing can take the port first
    listener.setblocking(False)
    port = listener.getsockname()[1]
    shipped = (programs.root / "deploy/nginx.conf").read_text()
    for name, local in {
        "tactusd:8443": f"127.0.0.1:{nodes[0].port}",
        "tactusd-2:8443": f"127.0.0.1:{nodes[1].port}",
        "listen 9443": f"listen 127.0.0.1:{port}",
        "/first-node": str(nodes[0].data),
    }.items():
        shipped = shipped.replace(name, local)
    folders = "".join(f"{name}_temp_path .;" for name in "client_body proxy fastcgi uwsgi scgi".split())
    user = "" if os.geteuid() else "user root;"  # or its worker could not read this test's folder
    config = tmp_path / "nginx.conf"
    config.write_text(
        f"daemon off; {user} pid pid; events {{}} http {{ access_log off; {folders} {shipped} }}"
    )

    def call(method, path, token=TOKEN, **options):
        headers = {"Authorization": f"Bearer {token}"}
        url = f"https://127.0.0.1:{port}{path}"
        return requests.request(
            method, url, headers=headers, verify=str(nodes[0].trusted), timeout=120, **options
        )

    command = ["nginx", "-p", tmp_path, "-e", "stderr", "-c", config]
    environment = {**os.environ, "NGINX": f"{listener.fileno()};"}
    with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as nginx:
        listener.close()
        try:
            yield call, nodes
        finally:
            nginx.terminate()


def cached_ids(node):
    return {track["id"] for track in node.search("", source="local", limit=100)["tracks"]}


def test_each_song_has_one_node_and_the_other_takes_over(cluster, archive, tmp_path):
    call, nodes = cluster
    audio = write_drums(tmp_path / "a.mp3", steady_beats(120, 3)).read_bytes()
    ids = [archive.add(f"Song {number}", "Band", audio).id for number in range(SONG_COUNT)]
    upload = call("POST", "/v1/tracks", data=audio).json()["id"]
    timeline = call("GET", f"/v1/tracks/{upload}/timeline").json()

    def check(track):
        assert call("GET", f"/v1/tracks/{track}/timeline?wait=100").json() == timeline
        assert call("GET", f"/v1/tracks/{track}/audio").content == audio

    for track in ids:
        check(track)
    first, second = (cached_ids(node) for node in nodes)
    assert upload in first and second
    assert sorted([*first, *second]) == sorted([upload, *ids])

    nodes[1].kill()
    for track in [*list(second)[:3], upload]:
        check(track)
    assert call("GET", "/v1/search?q=song&wait=30").json()["tracks"]
    assert re.search(r'"stage": ?"ready"', call("GET", f"/v1/tracks/{ids[0]}/events").text)


def test_players_use_every_node_and_boards_are_on_the_first(cluster, archive):
    call, nodes = cluster
    front = SimpleNamespace(request=call, player_token=TOKEN)
    ada, bo = join(front, "Ada"), join(front, "Bo")
    songs = [archive.add(f"Song {number}", audio=clicks(8)).id for number in range(SONG_COUNT)]
    elsewhere = next(
        song
        for song in songs
        if ada.get(f"/v1/tracks/{song}/timeline", wait=100) and song in cached_ids(nodes[1])
    )
    score = ada.play(elsewhere)
    assert standings(bo.board(elsewhere)) == [("Ada", score["score"])]
    assert [node.sql("SELECT count(*) FROM scores") for node in nodes] == [[(1,)], [(0,)]]

    audio = f"/v1/tracks/{elsewhere}/audio"
    assert call("GET", audio, nodes[0].add_friend("cy")).content == clicks(8)
    unsigned = ada.token[:-1] + ("0" if ada.token[-1] != "0" else "1")
    assert_problem(nodes[1].get(audio, token=unsigned), 401, "unauthorized")
    assert bo.request("GET", audio).status_code == 200
    assert nodes[0].command("player", "remove", "Bo").returncode == 0
    assert_problem(bo.request("GET", audio), 401, "unauthorized", "revoked")

    nodes[0].kill()
    assert ada.request("GET", audio).content == clicks(8)
    assert ada.request("GET", f"/v1/tracks/{elsewhere}/scores").status_code == 502


def test_with_a_shared_owners_token_players_outlast_their_address_on_every_node(start_daemon):
    owner = {"auth.owner_token": "the-owners-on-both-nodes-0123"}
    first = start_daemon({**owner, "auth.player_tokens": TOKEN})
    second = start_daemon({**owner, "auth.player_tokens": "the-address-that-replaced-it"})
    token = join(first, "Ada").token
    assert second.get("/v1/search", token=token).status_code == 200
    assert_problem(second.request("POST", "/v1/players", token=token, json={"name": "Twin"}), 409, "conflict")
    assert_problem(second.request("POST", "/v1/tools", token=token), 403, "forbidden")
