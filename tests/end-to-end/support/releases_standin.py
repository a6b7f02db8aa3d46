"""A stand-in for the release downloads of yt-dlp and Deno. Each program only prints a version."""

import datetime
import hashlib
import io
import zipfile
from collections.abc import Iterator

import pytest

from .standin import Request, StandIn


def program_printing(text: str) -> bytes:
    return f"#!/bin/sh\necho '{text}'\n".encode()


def checksum_line(name: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {name}\n".encode()


class Releases(StandIn):
    def __init__(self) -> None:
        super().__init__()
        self.files: dict[str, bytes] = {}
        self.fault: str | None = None  # on the programs, not on their checksums
        self.publish(datetime.date.today().strftime("%Y.%m.%d"))

    @property
    def settings(self) -> dict[str, str]:
        return {"youtube.release_url": self.url + "/yt-dlp", "youtube.deno_release_url": self.url + "/deno"}

    def publish(self, ytdlp_version: str, deno_version: str = "2.5.0") -> None:
        self.ytdlp_version = ytdlp_version
        ytdlp = program_printing(ytdlp_version)
        sums = checksum_line("yt-dlp_linux.zip", b"another file")
        for name in ("yt-dlp_linux_aarch64", "yt-dlp_linux"):
            self.files[f"/yt-dlp/{name}"] = ytdlp
            sums += checksum_line(name, ytdlp)
        self.files["/yt-dlp/SHA2-256SUMS"] = sums

        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            deno = program_printing(f"deno {deno_version} (stable, release)")
            archive.writestr(zipfile.ZipInfo("deno"), deno, zipfile.ZIP_DEFLATED)
        for machine in ("x86_64", "aarch64"):
            name = f"deno-{machine}-unknown-linux-gnu.zip"
            self.files[f"/deno/{name}"] = packed.getvalue()
            self.files[f"/deno/{name}.sha256sum"] = checksum_line(name, packed.getvalue())

    def answer(self, request: Request) -> None:
        if request.route not in self.files:
            request.reply(404)
        else:
            fault = None if "sum" in request.route.lower() else self.fault
            request.reply_with_fault(self.files[request.route], "application/octet-stream", fault)


@pytest.fixture
def releases() -> Iterator[Releases]:
    with Releases() as standin:
        yield standin
