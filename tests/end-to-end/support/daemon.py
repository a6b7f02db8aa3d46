"""A real tactusd on a free port, called over verified TLS.

    def test_something(start_daemon, tmp_path):
        daemon = start_daemon({"sources": "library,archive", **archive.settings}, libraries=[music])
        daemon.search("some words")["tracks"]
        daemon.get("/v1/tracks/ID/timeline", params={"wait": 60}).json()
        subprocess.run([programs.tactus, "--server", daemon.address_file])
        daemon.kill(); daemon.start()  # the same folder and port

Every reply is checked against proto/openapi.yaml. Sources default to library and upload. When the
test ends the daemon must stop cleanly, which under the sanitisers includes leaking nothing.
"""

import contextlib
import json
import signal
import socket
import sqlite3
import ssl
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from . import contract

PATIENCE_S = 120


def wait_until(condition, what):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Daemon:
    def __init__(self, program, data, settings=None, libraries=(), **popen):
        self.program = str(program)
        self.data = Path(data)
        self.settings = {"sources": "library,upload", **(settings or {})}
        self.libraries = list(libraries)
        self.popen = popen
        self.address_file = self.data / "address"
        self.log_file = self.data.with_name(self.data.name + ".log")
        self.config_file = self.data.with_name(self.data.name + ".ini")
        self.trusted = self.data / "cert.pem"
        # Bound but not listening, so that nothing else takes the port between two starts.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.process = None
        self.session = requests.Session()
        self.session.trust_env = False

    def launch(self):
        """Starts the process without waiting for it. Settings go by file, as some are secrets."""
        lines = (
            f"{key} = {str(value).lower() if isinstance(value, bool) else value}\n"
            for key, value in self.settings.items()
        )
        self.config_file.write_text("".join(lines))
        command = [self.program, "serve", "--data", self.data, "--config", self.config_file]
        command += ["--listen", f"127.0.0.1:{self.port}", "--set", f"sources={self.settings['sources']}"]
        for library in self.libraries:
            command += ["--library", library]
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log, **self.popen)

    def start(self):
        self.address_file.unlink(missing_ok=True)
        self.launch()
        wait_until(lambda: self.address_file.exists() or self.process.poll() is not None, "the daemon")
        assert self.process.poll() is None, self.log
        self.address = self.address_file.read_text().strip()
        fragment = parse_qs(urlsplit(self.address).fragment)
        self.player_token = fragment["token"][0]
        self.pin = fragment.get("pin", [None])[0]
        self.owner_token = (self.data / "token").read_text().strip()
        self.url = (self.data / "local-url").read_text().strip()
        return self

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process = None
        self.session.close()

    def stop(self):
        if self.process:
            process, self.process = self.process, None
            self.session.close()
            process.send_signal(signal.SIGTERM)
            try:
                assert process.wait(PATIENCE_S) == 0, self.log
            finally:
                process.kill()
            assert "Sanitizer" not in self.log, self.log

    def command(self, *arguments):
        """Runs another tactusd command on this daemon's folder."""
        command = [self.program, *arguments, "--data", self.data]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)

    def add_friend(self, name):
        """Returns the friend's token."""
        return parse_qs(urlsplit(self.command("token", "add", name).stdout).fragment)["token"][0].strip()

    def sql(self, statement, *values, file="tactus.db"):
        with contextlib.closing(sqlite3.connect(self.data / file)) as database, database:
            return database.execute(statement, values).fetchall()

    def send(self, head, body=b"", token=None):
        """Starts a request by hand, on a connection that takes in little until it is read."""
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        plain.settimeout(PATIENCE_S)
        plain.connect(("127.0.0.1", self.port))
        client = ssl.create_default_context(cafile=self.trusted).wrap_socket(
            plain, server_hostname="localhost"
        )
        authorization = f"Authorization: Bearer {token or self.owner_token}"
        client.sendall(f"{head}\r\nHost: localhost\r\n{authorization}\r\n\r\n".encode() + body)
        return client

    def request(self, method, path, *, token=None, headers=None, **options):
        """Uses the owner's token unless given another; "" sends none."""
        token = self.owner_token if token is None else token
        headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        options.setdefault("timeout", PATIENCE_S)
        reply = self.session.request(
            method, self.url + path, headers=headers, verify=str(self.trusted), **options
        )
        contract.check_reply(reply, with_body=not options.get("stream"))
        return reply

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def get_json(self, path, **params):
        reply = self.get(path, params=params)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def search(self, query, **params):
        """The whole reply, once no source is pending."""

        def settled():
            found = self.get_json("/v1/search", q=query, **{"wait": 30, **params})
            return None if found["pending"] else found

        return wait_until(settled, "the sources")

    def upload(self, audio, **params):
        """Returns the track."""
        reply = self.request("POST", "/v1/tracks", data=audio, params=params)
        assert reply.status_code in (200, 201), reply.text
        return reply.json()

    def timeline(self, track_id, **params):
        return self.get_json(f"/v1/tracks/{track_id}/timeline", **{"wait": 100, **params})

    def audio(self, track_id):
        reply = self.get(f"/v1/tracks/{track_id}/audio")
        assert reply.status_code == 200, reply.text
        return reply.content

    def failure(self, track_id):
        """The type and detail with which a song fails, having checked that none of it was kept."""
        reply = self.get(f"/v1/tracks/{track_id}/timeline", params={"wait": 100})
        assert reply.status_code >= 400, reply.text
        assert track_id not in [track["id"] for track in self.search("")["tracks"] if track["cached"]]
        return f"{reply.json()['type']} {reply.json()['detail']}"

    def events(self, track_id, **params):
        """Yields each event as it arrives."""
        with self.get(f"/v1/tracks/{track_id}/events", params=params, stream=True) as reply:
            assert reply.status_code == 200, reply.text
            for line in reply.iter_lines(chunk_size=None):
                if line.startswith(b"data:"):
                    event = json.loads(line[5:])
                    contract.validate(event, {"$ref": "#/components/schemas/Progress"})
                    yield event

    def metric(self, name):
        lines = self.get("/metrics").text.splitlines()
        return next(float(line.split()[-1]) for line in lines if line.startswith(name + " "))


@pytest.fixture
def start_daemon(programs, tmp_path):
    """start_daemon(settings, libraries=[...], data=None) gives a running Daemon."""
    daemons = []

    def start(settings=None, *, libraries=(), data=None, **popen):
        data = data or tmp_path / f"daemon{len(daemons)}"
        daemons.append(Daemon(programs.tactusd, data, settings, libraries, **popen))
        return daemons[-1].start()

    yield start
    try:
        for daemon in daemons:
            daemon.stop()
    finally:
        for daemon in daemons:
            if daemon.process:
                daemon.kill()


def titles(found):
    return [track["title"] for track in found["tracks"]]


def assert_problem(reply, status, kind, words=""):
    assert reply.status_code == status, reply.text
    assert reply.json()["type"] == f"urn:tactus:{kind}"
    assert words in reply.json()["detail"]


@pytest.fixture
def archive_daemon(start_daemon, archive):
    """As start_daemon, with the stand-in for the Internet Archive as a source."""
    return lambda settings=None, **options: start_daemon(
        {"sources": "upload,archive", **archive.settings, **(settings or {})}, **options
    )
