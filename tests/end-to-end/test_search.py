"""Asking several sources at once: merging, waiting, paging and look-up."""

import pytest
from support.daemon import titles, wait_until
from support.songs import save, tagged_wav


@pytest.fixture
def serve(start_daemon, archive, audius, subsonic, tmp_path):
    """Starts a daemon on three remote sources and a library of (title, artist) songs."""

    def start(*songs):
        for number, song in enumerate(songs):
            save(tmp_path / f"music/{number}.wav", tagged_wav(*song, seconds=0.01 if len(songs) > 9 else 60))
        settings = {
            "sources": "library,upload,archive,audius,subsonic",
            "source.search_timeout": 600,
            "source.idle_timeout": 600,
        }
        return start_daemon(
            settings | archive.settings | audius.settings | subsonic.settings, libraries=[tmp_path / "music"]
        )

    return start


def test_the_meant_song_comes_first_with_own_music_ahead(serve, archive, audius):
    for title in (
        "Night Drive (Karaoke Version)",
        "Night Drive to the Sea",
        "Night Drive (Live)",
        "Night Drive",
    ):
        audius.add(title, "Ada")
    daemon = serve(("Night Drive Again", "Ada"))
    found = titles(daemon.search("drive night ada"))
    assert found[:3] == ["Night Drive Again", "Night Drive", "Night Drive to the Sea"]
    assert titles(daemon.search("night drive live"))[0] == "Night Drive (Live)"


def test_a_slow_or_broken_source_hides_nothing_and_is_asked_once(serve, archive, audius, subsonic):
    archive.add("Song late", "Ada")
    subsonic.add("Song prompt", "Ada")
    archive.search_fault, audius.search_fault = "silent", "html"
    daemon = serve(("Song local", "Ada"))

    def only_the_archive_pending():
        found = daemon.get_json("/v1/search", q="song", wait=0.05)
        return found if found["pending"] == ["archive"] else None

    for _ in range(3):
        found = wait_until(only_the_archive_pending, "the quick sources")
    assert sorted(titles(found)) == ["Song local", "Song prompt"]
    assert [(error["source"], "web page" in error["detail"]) for error in found["errors"]] == [
        ("audius", True)
    ]
    archive.release()
    assert "Song late" in titles(daemon.search("song"))
    assert (archive.searches, audius.searches, subsonic.searches) == (1, 1, 1)

    audius.search_fault = None
    assert daemon.search("song")["errors"] == []
    assert archive.searches == 1


def test_local_and_empty_searches_ask_no_remote_source(serve, archive, audius):
    cached = archive.add("Song cached", "Ada", tagged_wav())
    daemon = serve(("Song local", "Ada"))
    daemon.timeline(cached.id)
    daemon.upload(tagged_wav("Song uploaded"))
    everything = ["Song cached", "Song local", "Song uploaded"]
    assert sorted(titles(daemon.search("song", source="local"))) == everything
    assert sorted(titles(daemon.search(" "))) == everything
    assert titles(daemon.search("song", source="upload")) == ["Song uploaded"]
    assert (archive.searches, audius.requests) == (0, [])
    assert titles(daemon.search("song", source="archive")) == ["Song cached"]
    daemon.request("DELETE", f"/v1/tracks/{cached.id}")
    assert titles(daemon.search("cached", source="local")) == []


def test_paging_gives_every_hit_once(serve, archive, audius, subsonic):
    for service, count in ((archive, 8), (audius, 25), (subsonic, 40)):
        for number in range(count):
            service.add(f"Song {number}", "Ada", tagged_wav())
    daemon = serve(*[(f"Song {number}", "Bo") for number in range(110)])
    for source in ("library", "archive", "audius", "subsonic"):
        daemon.audio(daemon.search("song 7", source=source)["tracks"][0]["id"])

    for query, total in (("song", 183), ("", 113)):
        ids, page = [], {"next": ""}
        while page["next"] is not None:
            page = daemon.search(query, limit=30, cursor=page["next"])
            assert len(page["tracks"]) <= 30
            ids += [track["id"] for track in page["tracks"]]
        assert len(ids) == len(set(ids)) == total


def test_bad_searches_are_refused_with_the_cause(serve):
    daemon = serve(("One", "Ada"), ("Two", "Ada"))
    cursor = daemon.search("ada", source="library", limit=1)["next"]
    for params, cause in (
        ({"q": "x" * 513}, "512 bytes"),
        ({"q": "a", "source": "napster"}, "napster"),
        ({"q": "a", "source": "youtube"}, "switched off"),
        ({"q": "other", "source": "library", "cursor": cursor}, "cursor"),
    ):
        reply = daemon.get("/v1/search", params=params)
        assert (reply.status_code, cause in reply.json()["detail"]) == (400, True), params


def test_look_up_prefers_the_studio_recording_and_refuses_a_poor_match(serve, audius):
    audius.add("Night Drive (Live at the Arena)", "Ada", duration=200)
    audius.add("Night Drive", "Ada Tribute Band", duration=200)
    audius.add("Night Drive", "Ada", duration=420)
    studio = audius.add("Night Drive", "Ada", duration=201)
    audius.add("Morning (Karaoke Version)", "Ada")
    daemon = serve(("Home", "The Lindqvists"))

    own = daemon.get_json(
        "/v1/lookup", artist="the lindqvists", title="Home - 2011 Remaster", duration=61, wait=60
    )
    assert (own["track"]["source"], own["confidence"], audius.searches) == ("library", 1, 0)
    remote = daemon.get_json("/v1/lookup", artist="Ada", title="Night Drive", duration=200, wait=60)
    assert (remote["track"]["id"], remote["confidence"]) == (studio.id, 1)
    assert (
        daemon.get("/v1/lookup", params={"artist": "Ada", "title": "Morning", "wait": 60}).status_code == 404
    )
