"""Memory grows with the timeline, not with the audio."""

import json
import os
import subprocess

import pytest
from support.drums import steady_beats, write_drums

LOOP_S = 8


def analyze_loop(programs, loop, minutes):
    """Returns the timeline and the peak memory in MB."""
    repeats = str(minutes * 60 // LOOP_S - 1)
    source = ["ffmpeg", "-v", "error", "-stream_loop", repeats, "-i", loop, "-c", "copy", "-f", "wav", "-"]
    # The sanitiser would otherwise keep what was freed.
    variables = os.environ | {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":quarantine_size_mb=0"}
    with subprocess.Popen(source, stdout=subprocess.PIPE) as ffmpeg:
        command = ["time", "-f", "%M", programs.tactusd, "analyze", "-"]
        done = subprocess.run(command, stdin=ffmpeg.stdout, env=variables, capture_output=True, check=True)
    return json.loads(done.stdout), int(done.stderr) / 1024


def test_a_long_mix_from_a_pipe_needs_little_more_memory_than_a_song(programs, tmp_path):
    loop = write_drums(tmp_path / "loop.wav", steady_beats(120, LOOP_S, start=0))
    _, song_mb = analyze_loop(programs, loop, 2)
    mix, mix_mb = analyze_loop(programs, loop, 12)
    assert mix["duration"] == 720
    assert abs(len(mix["beats"]) - 1440) <= 1
    if programs.folder.name == "thread":
        pytest.skip("ThreadSanitizer keeps several bytes of its own for each of ours")
    # Ten minutes more are 50 MB as mono samples and 9 MB as a spectrogram.
    assert mix_mb - song_mb < 9
