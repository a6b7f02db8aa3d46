"""The Python package, installed by pip from this repository's git URL and used outside the checkout."""

import importlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import mir_eval
import numpy as np
import pytest


def check_package(tactus, programs, song, folder):
    def tactusd(*options):
        return subprocess.check_output([programs.tactusd, "analyze", song, *options], text=True)

    example = re.search(r"```python\n(.*?)```", (programs.root / "docs/python.md").read_text(), re.DOTALL)[1]
    printed = subprocess.check_output([sys.executable, "-c", example, song], cwd=folder, text=True)
    assert printed == tactusd("--format", "beats") != ""

    found, wanted = tactus.analyze(song), json.loads(tactusd())
    assert (found.tempo, found.meter, found.duration) == (
        wanted["tempo"],
        wanted["meter"],
        wanted["duration"],
    )
    assert found.sections.labels == [section["label"] for section in wanted["sections"]]
    assert found.energy[2] == pytest.approx(wanted["energy"]["high"], abs=0.002)
    assert found.drums["kick"].tolist() == [hit["time"] for hit in wanted["drums"] if hit["kind"] == "kick"]
    assert found.melody.pitches == pytest.approx([note["pitch"] for note in wanted["melody"]], abs=0.01)
    assert (found.key and vars(found.key)) == pytest.approx(wanted["key"], abs=0.002)

    rhythm = tactus.analyze_beats(song)
    assert (rhythm.tempo, *rhythm.beats, *rhythm.downbeats) == (found.tempo, *found.beats, *found.downbeats)

    assert mir_eval.beat.f_measure(found.beats, found.beats) == 1
    assert mir_eval.key.weighted_score("A minor", str(tactus.Key(9, "minor", 1))) == 1
    notes = (found.melody.intervals, found.melody.frequencies)
    assert mir_eval.transcription.precision_recall_f1_overlap(*notes, *notes)[2] == 1
    assert mir_eval.segment.detection(found.sections.intervals, found.sections.intervals)[2] == 1
    return found


def check_arrays(tactus, whole, wanted_beats):
    floats = whole / 32768
    shapes = [
        whole,
        floats,
        floats.T,
        np.ascontiguousarray(floats.T),
        whole.astype(np.int32) << 16,
        floats.mean(axis=1),
    ]
    with ThreadPoolExecutor(len(shapes)) as pool:
        for found in pool.map(lambda samples: tactus.analyze(samples, 44100, threads=1), shapes):
            assert found.beats == pytest.approx(wanted_beats, abs=0.001)
    assert tactus.analyze(np.zeros((0, 2)), 44100).tempo == 0


def check_errors(tactus, folder):
    (folder / "page.mp3").write_text("<html>")
    second = np.zeros(8000)
    for error, complaint, arguments, options in [
        (FileNotFoundError, "gone.mp3", [folder / "gone.mp3"], {}),
        (ValueError, "audio", [folder / "page.mp3"], {}),
        (ValueError, "rate", [second], {}),
        (ValueError, "rate", [second, -1], {}),
        (ValueError, "channels", [np.zeros((99, 999)), 8000], {}),
        (ValueError, "full scale", [[1, 2, 3], 8000], {}),
        (ValueError, "detector", [second, 8000], {"detector": "ear"}),
        (ValueError, "setting", [second, 8000], {"settings": {"tempo": 1}}),
    ]:
        with pytest.raises(error, match=complaint):
            tactus.analyze(*arguments, **options)


def test_install_and_use(programs, tmp_path, monkeypatch):
    """One test, so that the package is built once."""
    for name in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "SANITIZE"):
        monkeypatch.delenv(name, raising=False)
    source = f"git+file://{programs.root}" if (programs.root / ".git").exists() else programs.root
    offline = ["--no-build-isolation", "--no-index", "--no-deps"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", source], check=True
    )
    monkeypatch.setenv("PYTHONPATH", os.fspath(tmp_path / "site"))
    monkeypatch.syspath_prepend(tmp_path / "site")
    tactus = importlib.import_module("tactus")

    song = tmp_path / "sóng.wav"
    cut = [
        "ffmpeg",
        "-v",
        "error",
        "-ss",
        "20",
        "-t",
        "15",
        "-i",
        programs.root / "build/demo/Sectoid - Escape from Chaosland.ogg",
    ]
    stereo = ["-ar", "44100", "-ac", "2"]
    samples = subprocess.check_output([*cut, *stereo, song, *stereo, "-f", "s16le", "-"])
    found = check_package(tactus, programs, song, tmp_path)
    check_arrays(tactus, np.frombuffer(samples, np.int16).reshape(-1, 2), found.beats)
    check_errors(tactus, tmp_path)
