"""A private PulseAudio with one silent sink, named game."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from .daemon import wait_until


class SoundServer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.socket = folder / "socket"
        self.client_env = {"PULSE_SERVER": f"unix:{self.socket}", "ALSOFT_DRIVERS": "pulse"}
        self.start()

    def start(self) -> None:
        self.socket.unlink(missing_ok=True)
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += ["-L", "module-null-sink sink_name=game rate=48000 norewinds=1"]
        command += ["-L", f"module-native-protocol-unix socket={self.socket} auth-anonymous=1"]
        env = {**os.environ, "HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)}
        self.process = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL)
        wait_until(self.socket.exists, "the sound server")

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


@pytest.fixture
def sound_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SoundServer]:
    server = SoundServer(tmp_path_factory.mktemp("sound"))
    yield server
    server.stop()
