"""A tactusd for the daemon's benchmarks, called over verified TLS."""

import http.client
import os
import ssl
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

TACTUSD = Path(__file__).parents[2] / "build/tactusd"


@dataclass
class Server:
    pid: int
    url: str
    token: str
    tls: ssl.SSLContext

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(urlsplit(self.url).netloc, context=self.tls)

    def call(self, connection: http.client.HTTPSConnection, path: str, body: bytes | None = None) -> bytes:
        connection.request("POST" if body else "GET", path, body, {"Authorization": f"Bearer {self.token}"})
        reply = connection.getresponse()
        content = reply.read()
        assert reply.status in (200, 201), content
        return content


@contextmanager
def running(command: Sequence[str | Path], pass_fds: Sequence[int] = ()) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, pass_fds=pass_fds) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def tactusd(data: Path, *options: str | Path) -> Iterator[Server]:
    fixed = ["--listen=127.0.0.1:0", f"--config={os.devnull}", "--set=sources=library,upload"]
    (data / "address").unlink(missing_ok=True)  # of an earlier run
    with running([TACTUSD, "serve", "--data", data, *fixed, *options]) as process:
        while not (data / "address").exists():
            assert process.poll() is None, "tactusd did not start"
            time.sleep(0.02)
        url, token = ((data / name).read_text().strip() for name in ("local-url", "token"))
        yield Server(process.pid, url, token, ssl.create_default_context(cafile=data / "cert.pem"))
