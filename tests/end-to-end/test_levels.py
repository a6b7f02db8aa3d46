"""From sound to level, through the real game."""

import json
import subprocess

import jsonschema
import numpy as np
import pytest
from support.drums import steady_beats, write_drums

FIRST_HALF, SECOND_HALF = steady_beats(126, 22, start=10), steady_beats(126, 40, start=10 + 36 * 60 / 126)


@pytest.fixture(scope="module")
def song_with_silences(tmp_path_factory):
    return write_drums(
        tmp_path_factory.mktemp("music") / "gaps.wav", np.concatenate([FIRST_HALF, SECOND_HALF])
    )


@pytest.mark.parametrize("mode", ["tunnel", "road"])
def test_a_level_follows_its_schema_and_the_drums_and_leaves_silence_empty(
    programs, song_with_silences, mode
):
    command = [programs.tactus, song_with_silences, "--mode", mode, "--difficulty", "expert", "--print-level"]
    level = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    jsonschema.validate(level, json.loads((programs.root / "proto/level.schema.json").read_text()))
    assert level["tempo"] == pytest.approx(126, abs=0.5)

    hits = np.concatenate(
        [np.arange(half[0], half[-1] + 0.01, 30 / 126) for half in (FIRST_HALF, SECOND_HALF)]
    )
    times = [thing["time"] for thing in level["objects"] if thing["kind"] != "marker"]
    assert len(times) > len(hits) / 2
    assert max(np.abs(hits - time).min() for time in times) < 0.025
    assert any(thing["kind"] == "marker" for thing in level["objects"]) == (mode == "road")
