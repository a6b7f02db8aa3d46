"""Small tagged songs made without running an encoder, and checks that tests of the sources share."""

import struct
from pathlib import Path
from typing import Any

RATE_HZ = 8000
JPEG = b"\xff\xd8\xff\xe0" + bytes(60)  # enough to be told by its first bytes


def chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def tagged_wav(title: str = "", artist: str = "", album: str = "", seconds: float = 2) -> bytes:
    """A click twice a second."""
    tags = {b"INAM": title, b"IART": artist, b"IPRD": album}
    info = b"".join(chunk(name, text.encode() + b"\0") for name, text in tags.items() if text)
    clicks = (b"\xff\x7f" * 8 + bytes(RATE_HZ - 16)) * int(2 * seconds + 1)
    layout = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, RATE_HZ, 2 * RATE_HZ, 2, 16))
    samples = chunk(b"data", clicks[: 2 * int(seconds * RATE_HZ)])
    return chunk(b"RIFF", b"WAVE" + layout + chunk(b"LIST", b"INFO" + info) + samples)


def save(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def titles(found: dict[str, Any]) -> list[str]:
    return [track["title"] for track in found["tracks"]]


def audio_of(daemon: Any, track_id: str) -> bytes:
    reply = daemon.get(f"/v1/tracks/{track_id}/audio")
    assert reply.status_code == 200, reply.text
    return bytes(reply.content)


def failure_of(daemon: Any, track_id: str) -> str:
    """The type and detail with which a song fails, having checked that none of it was kept."""
    reply = daemon.get(f"/v1/tracks/{track_id}/timeline", params={"wait": 100})
    assert reply.status_code >= 400, reply.text
    assert track_id not in [track["id"] for track in daemon.search("")["tracks"] if track["cached"]]
    return f"{reply.json()['type']} {reply.json()['detail']}"
