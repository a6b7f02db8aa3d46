"""A stand-in for YouTube, which the real yt-dlp reaches through the extractors in ytdlp_plugins/.

A song added with error="text" fails in the extractor with that text.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .standin import Request, Song, StandIn


def describe(song: Song) -> dict[str, Any]:
    return {
        "id": song.item,
        "title": song.title,
        "channel": song.artist,
        "duration": song.duration,
    } | song.extra


class YouTube(StandIn):
    def __init__(self, ytdlp: Path, folder: Path) -> None:
        super().__init__()
        self.ytdlp = ytdlp
        self.plugins = folder / "ytdlp_plugins"
        shutil.copytree(Path(__file__).with_name("ytdlp_plugins"), self.plugins)
        (self.plugins / "url").write_text(self.url)

    @property
    def settings(self) -> dict[str, str]:
        return {
            "youtube.program": str(self.ytdlp),
            "youtube.plugins": str(self.plugins),
            "youtube.extractors": "standin:.*",  # a broken plugin must not fall through to the real site
            "youtube.cover_url": self.url,
        }

    def name_song(self, number: int, album: str) -> tuple[str, str]:
        item = f"-vid_{number:06}"  # real ids may begin with a dash too
        return item, f"youtube-{item}"

    def answer(self, request: Request) -> None:
        match request.route.split("/")[1:]:
            case ["search"]:
                request.reply_search(list(map(describe, self.find(request.query["q"]))))
            case ["watch", item]:
                song = self.songs.get(item)
                request.reply_json(describe(song) if song else {"error": "Video unavailable"})
            case ["media", item]:
                request.reply_song(self.songs[item])
            case ["vi", item, _]:
                request.reply_cover(self.songs.get(item))
            case _:
                request.reply(404)


@pytest.fixture
def youtube(programs: Any, tmp_path: Path) -> Iterator[YouTube]:
    with YouTube(programs.ytdlp, tmp_path) as standin:
        yield standin
