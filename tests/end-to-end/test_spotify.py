"""/spotify/v1/, through the real spotipy and Spotify's own SDK. Each is set up by the lines in
docs/spotify.md, which point it at our daemon before it makes a call."""

import json
import os
import re
import subprocess

import mutagen.flac
import pytest
from support.daemon import PATIENCE_S, wait_until
from support.drums import steady_beats, write_drums
from support.songs import clicks, save, tagged_wav

A_REAL_ID = "11dFghVXANMlKmJXsNCbNl"
ISRC = "QZAAA2600001"
NOT_MEASURED = ["acousticness", "danceability", "instrumentalness", "liveness", "speechiness", "valence"]

SPOTIPY_CALLS = """
import json
def refusal(call, *values):
    try:
        call(*values)
    except spotipy.SpotifyException as error:
        return [error.http_status, error.msg]
pages = [spotify.search("artist:ada", limit=3)["tracks"]]
while pages[-1]["next"]:
    pages.append(spotify.next(pages[-1])["tracks"])
theirs = {"name": "Night Drive", "artists": [{"name": "Ada"}], "external_ids": {"isrc": "ZZZZZ0000000"}}
print(json.dumps({
    "track": spotify.track(track["uri"]),
    "tracks": spotify.tracks([track["id"], REAL_ID])["tracks"],
    "features": spotify.audio_features([REAL_ID, track["id"]]),
    "pages": pages,
    "refusal": refusal(spotify.audio_analysis, REAL_ID),
    "found": [find(theirs), find({**theirs, "name": "?", "external_ids": {"isrc": ISRC}})],
    "previous": spotify.previous(pages[1])["tracks"],
}))
"""

SDK_CALLS = """
const pages = [];
for (let offset = 0; offset < (pages[0]?.total ?? 1); offset += 3)
  pages.push((await spotify.search("artist:ada", ["track"], "US", 3, offset)).tracks);
console.log(JSON.stringify({
  track: await spotify.tracks.get(track.id),
  tracks: await spotify.tracks.get([track.id, REAL_ID]),
  features: await spotify.tracks.audioFeatures([REAL_ID, track.id]),
  pages,
  refusal: await spotify.tracks.audioAnalysis(REAL_ID).catch((error) => error.message),
  analysis: await spotify.tracks.audioAnalysis(track.id),
}));
"""


def write_night_drive(path):
    tags = mutagen.flac.FLAC(
        write_drums(path, steady_beats(120, 8), title="Night Drive", artist="Ada", album="Roads")
    )
    tags["isrc"] = ISRC
    tags.save()
    return path


@pytest.fixture
def daemon(start_daemon, tmp_path):
    music = write_night_drive(tmp_path / "music/drive.flac").parent
    for number in range(6):
        save(music / f"{number}.wav", tagged_wav(f"Night {number}", "Ada", "Tides", seconds=1 + number / 8))
    save(music / "other.wav", tagged_wav("Ada: Night Drive", "Motörhead", "Year: One"))
    started = start_daemon(libraries=[music])
    started.search("")
    return started


def run_guide(programs, daemon, language, command, more):
    """What the guide's example prints, and what `more` prints as JSON."""
    blocks = re.findall(
        rf"```{language}\n(.*?)```", (programs.root / "docs/spotify.md").read_text(), re.DOTALL
    )
    environment = {**os.environ, "SERVER": daemon.url, "TOKEN": daemon.player_token}
    environment["CERTIFICATE"] = environment["NODE_EXTRA_CA_CERTS"] = str(daemon.trusted)
    script = "\n".join(blocks) + more.replace("REAL_ID", repr(A_REAL_ID)).replace("ISRC", repr(ISRC))
    run = subprocess.run(
        [*command, script],
        cwd=programs.root,
        env=environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    assert run.returncode == 0, run.stderr
    beats, summary, results = run.stdout.splitlines()
    return summary, json.loads(beats), json.loads(results)


def check_what_a_client_got(daemon, summary, beats, got):
    track = got["track"]
    timeline = daemon.timeline(track["tactus_id"])
    assert summary.startswith("Night Drive ") and float(summary.split()[-1]) == timeline["tempo"]
    assert beats == [beat["time"] for beat in timeline["beats"]] and len(beats) > 10

    assert re.fullmatch("[0-9A-Za-z]{22}", track["id"])
    assert (track["artists"][0]["name"], track["album"]["name"]) == ("Ada", "Roads")
    assert track["external_ids"] == {"isrc": ISRC}
    assert got["tracks"] == [track, None]

    unknown, features = got["features"]
    assert unknown is None and features["id"] == track["id"]
    assert features["duration_ms"] == track["duration_ms"] == round(1000 * timeline["duration"])
    assert features["loudness"] == pytest.approx(timeline["loudness"], abs=0.01)
    assert features["time_signature"] == timeline["meter"] and 0 < features["energy"] < 1
    assert (timeline["key"], features["key"], features["mode"]) == (None, -1, None)
    assert [features[name] for name in NOT_MEASURED] == [None] * len(NOT_MEASURED)

    assert [(page["offset"], len(page["items"]), page["total"]) for page in got["pages"]] == [
        (0, 3, 7),
        (3, 3, 7),
        (6, 1, 7),
    ]
    assert len({item["id"] for page in got["pages"] for item in page["items"]}) == 7
    assert "404" in str(got["refusal"]) and "search for the song here" in str(got["refusal"])


def test_spotipy(programs, daemon):
    summary, beats, got = run_guide(
        programs, daemon, "python", [programs.root / ".tools/bin/python", "-c"], SPOTIPY_CALLS
    )
    check_what_a_client_got(daemon, summary, beats, got)
    assert got["found"] == [got["track"]["id"]] * 2
    assert got["previous"] == got["pages"][0]


def test_the_typescript_sdk(programs, daemon):
    summary, beats, got = run_guide(programs, daemon, "js", ["node", "--input-type=module", "-e"], SDK_CALLS)
    check_what_a_client_got(daemon, summary, beats, got)
    types = (programs.root / "node_modules/@spotify/web-api-ts-sdk/dist/mjs/types.d.ts").read_text()
    analysis = got["analysis"]
    samples = {
        "Meta": analysis["meta"],
        "TrackAnalysis": analysis["track"],
        "AudioFeatures": got["features"][1],
    }
    samples |= {
        name: analysis[f"{name.lower()}s"][0] for name in ("Bar", "Beat", "Section", "Segment", "Tatum")
    }
    for name, sample in samples.items():
        declared = re.search(rf"interface {name} {{(.*?)}}", types, re.DOTALL)[1]
        assert set(re.findall(r"(\w+):", declared)) == set(sample), name


def names(daemon, query, kind="track"):
    return sorted(
        item["name"]
        for item in daemon.get_json("/spotify/v1/search", q=query, type=kind)[f"{kind}s"]["items"]
    )


def assert_refused(reply, status, words):
    assert reply.headers["Content-Type"] == "application/json"
    assert (reply.status_code, reply.json()["error"]["status"]) == (status, status)
    assert words in reply.json()["error"]["message"]


def test_queries_and_refusals(daemon):
    for query, expected in {
        "night drive": ["Ada: Night Drive", "Night Drive"],
        'TRACK:"night drive" Artist: ADA': ["Night Drive"],
        'artist:"motorhead" drive': ["Ada: Night Drive"],
        "Ada: Night Drive artist:Motörhead": ["Ada: Night Drive"],
        "album:Year: One": ["Ada: Night Drive"],
        "album:roads": ["Night Drive"],
        "isrc:qz-aaa-26-00001": ["Night Drive"],
        "isrc:QZAAA2600002": [],
        "artist:night": [],
        "artist:!!!": [],
        "night of the hunter's moon": [],
    }.items():
        assert names(daemon, query) == expected, query
    assert names(daemon, "ada", "artist") == ["Ada"]
    assert names(daemon, "artist:ada", "album") == ["Roads", "Tides"]
    found = daemon.get_json("/spotify/v1/search", q="ada", type="Track,playlist", offset=1000)
    assert (found["tracks"]["items"], found["tracks"]["next"], found["playlists"]["total"]) == ([], None, 0)

    for path, status, words in [
        ("search?q=ada", 400, "type must be"),
        ("search?q=artist:&type=track", 400, "no search query"),
        ("search?q=ada year:1999&type=track", 400, "cannot filter by year:"),
        ("search?q=ada&type=track&limit=51", 400, "limit"),
        (f"search?type=track&q={'a' * 600}", 400, "at most 512 bytes"),
        ("tracks/library-0", 400, "invalid base62 id"),
        (f"tracks/{'z' * 380}", 404, "not an id of this server"),
        (f"audio-features/{'0' * 22}", 404, "not an id of this server"),
        ("audio-features?ids=" + ",".join(101 * [A_REAL_ID]), 400, "from 1 to 100 ids"),
        ("tracks?ids=", 400, "from 1 to 50 ids"),
        ("me", 404, "no such call"),
    ]:
        assert_refused(daemon.get(f"/spotify/v1/{path}"), status, words)
    assert_refused(daemon.get("/spotify/v1/search?q=ada&type=track", token="wrong"), 401, "token")


def test_an_upload_is_found_by_its_isrc_also_after_a_restart(start_daemon, tmp_path):
    daemon = start_daemon()
    daemon.timeline(daemon.upload(write_night_drive(tmp_path / "a.flac").read_bytes())["id"])
    wait_until(lambda: names(daemon, f"isrc:{ISRC}") == ["Night Drive"], "the upload")
    daemon.stop()
    assert names(daemon.start(), f"isrc:{ISRC}") == ["Night Drive"]


def test_a_batch_queues_what_is_not_ready_and_a_single_call_waits(archive_daemon, archive):
    archive.add("Slow Song", "Ada", clicks(), fault="silent")
    archive.add("Broken Song", "Ada", b"not audio" * 1000)
    daemon = archive_daemon()
    hits = wait_until(
        lambda: daemon.get_json("/spotify/v1/search", q="song", type="track")["tracks"]["items"], "hits"
    )
    ids = {hit["name"]: hit["id"] for hit in hits}
    batch = {"ids": f"{ids['Slow Song']},{ids['Broken Song']}"}
    assert daemon.get_json("/spotify/v1/audio-features", **batch) == {"audio_features": [None, None]}
    archive.release()
    wait_until(lambda: any(track["cached"] for track in daemon.search("slow")["tracks"]), "the queued song")
    assert round(daemon.get_json(f"/spotify/v1/audio-features/{ids['Slow Song']}")["tempo"]) == 120
    slow, broken = daemon.get_json("/spotify/v1/audio-features", **batch)["audio_features"]
    assert round(slow["tempo"]) == 120 and broken is None
    assert_refused(daemon.get(f"/spotify/v1/audio-features/{ids['Broken Song']}"), 422, "")
    assert_refused(daemon.get(f"/spotify/v1/audio-analysis/{ids['Broken Song']}"), 422, "")


def test_links_behind_a_proxy_are_whole(start_daemon):
    daemon = start_daemon({"public_url": "music.example.org:444"})
    found = daemon.get("/spotify/v1/search?q=a&type=track", headers={"X-Forwarded-For": "127.0.0.1"}).json()
    assert found["tracks"]["href"].startswith("https://music.example.org:444/spotify/v1/search?")


def test_features_follow_a_song_that_is_replaced(start_daemon, subsonic):
    song = subsonic.add("One", audio=clicks(3), duration=3)
    daemon = start_daemon({"sources": "subsonic", **subsonic.settings})
    daemon.timeline(song.id)
    (hit,) = wait_until(
        lambda: daemon.get_json("/spotify/v1/search", q="one", type="track")["tracks"]["items"], "the song"
    )
    path = f"/spotify/v1/audio-features/{hit['id']}"
    assert daemon.get_json(path)["duration_ms"] == 3000
    song.audio, song.duration = clicks(5), 5
    assert daemon.get_json(path)["duration_ms"] == 5000
    assert daemon.sql("SELECT count(*) FROM timelines", file="catalogue.db") == [(1,)]
