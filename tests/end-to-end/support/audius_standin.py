"""A stand-in for Audius."""

from collections.abc import Iterator
from typing import Any

import pytest

from .standin import Request, Song, StandIn


class Audius(StandIn):
    @property
    def settings(self) -> dict[str, str]:
        return {"audius.url": self.url + "/v1"}

    def name_song(self, number: int, album: str) -> tuple[str, str]:
        return f"aB{number}", f"audius-aB{number}"

    def describe(self, song: Song) -> dict[str, Any]:
        return {
            "id": song.item,
            "title": song.title,
            "duration": round(song.duration),
            "user": {"name": song.artist, "handle": "handle"},
            "artwork": {"480x480": f"{self.url}/art/{song.item}"} if song.cover else None,
            "is_streamable": True,
            "is_stream_gated": False,
            "access": {"stream": True},
        } | song.extra

    def answer(self, request: Request) -> None:
        match request.route.split("/")[1:]:
            case ["v1", "tracks", "search"]:
                songs = self.find(request.query["query"])[int(request.query["offset"]) :]
                request.reply_search(
                    {"data": [self.describe(s) for s in songs[: int(request.query["limit"])]]}
                )
            case ["v1", "tracks", item] if item in self.songs:
                request.reply_json({"data": self.describe(self.songs[item])})
            case ["v1", "tracks", item, "stream"] if item in self.songs:
                request.redirect(f"{self.url}/content/{item}?signature=abc")
            case ["content", item]:
                request.reply_song(self.songs[item])
            case ["art", item]:
                request.reply_cover(self.songs[item])
            case _:
                request.reply(404, b'{"code":404,"error":"track not found"}', "application/json")


@pytest.fixture
def audius() -> Iterator[Audius]:
    with Audius() as standin:
        yield standin
