"""Runs the commands of docs/api.md."""

import os
import re
import subprocess

import pytest
from support.daemon import PATIENCE_S
from support.songs import clicks, encode


def test_the_commands_in_the_guide_work(programs, tmp_path):
    encode(clicks(), tmp_path / "song.mp3", "-metadata", "title=Night Drive", "-metadata", "artist=Ada")
    blocks = re.findall(r"```sh\n(.*?)```", (programs.root / "docs/api.md").read_text(), re.DOTALL)
    script = "set -e -o pipefail; trap 'kill $!; wait $!' EXIT\n" + "echo ====\n".join(blocks)
    environment = {
        **os.environ,
        "PATH": f"{programs.folder}:{os.environ['PATH']}",
        "TACTUS_LISTEN": "127.0.0.1:0",
    }
    run = subprocess.run(
        ["bash", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    assert run.returncode == 0, run.stderr
    beats, found, timelines, progress, boards, error = (
        part.splitlines() for part in run.stdout.split("====\n")
    )

    times = [float(line.split("\t")[0]) for line in beats]
    assert len(times) >= 14 and times[-1] - times[0] == pytest.approx(0.5 * (len(times) - 1), abs=0.03)
    assert found[0] == '"Night Drive"' and float(found[1]) > 0.8
    assert [round(float(line)) for line in timelines[-2:]] == [120, 60]
    assert '"stage":"ready"' in progress[0] and progress[-1] == "100"
    assert boards == ['"Ada"', '"road"']
    assert error == ['"urn:tactus:invalid"']
