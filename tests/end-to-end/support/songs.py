"""Songs for the daemon's tests: as many different ones as wanted, quick to make and to analyse."""

import struct
import subprocess
from pathlib import Path

RATE_HZ = 8000
JPEG = b"\xff\xd8\xff\xe0" + bytes(60)  # enough to be told by its first bytes


def chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def tagged_wav(title: str = "", artist: str = "", album: str = "", seconds: float = 2) -> bytes:
    """A click twice a second, at 16 kB a second."""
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


def clicks(seconds: float = 8, salt: int = 0, padding_kb: int = 0) -> bytes:
    """Untagged, and of any size. Each salt gives other bytes and the same beats."""
    padding = struct.pack("<I", salt) + bytes(1000 * padding_kb)
    return chunk(b"RIFF", tagged_wav(seconds=seconds)[8:] + chunk(b"JUNK", padding))


def encode(wav: bytes, path: Path, *options: str | Path) -> bytes:
    subprocess.run(["ffmpeg", "-v", "error", "-i", "-", *options, path], input=wav, check=True)
    return path.read_bytes()
