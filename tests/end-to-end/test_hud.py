import json
import subprocess


def test_the_hud_allocates_nothing_during_play(programs, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    output = subprocess.run([programs.folder / "bench/hud"], check=True, stdout=subprocess.PIPE).stdout
    runs = [json.loads(line) for line in output.splitlines()]
    assert runs[0]["first_allocations"] > 0, "the counter sees the glyphs being prepared"
    assert [run["allocations"] for run in runs] == [0, 0, 0, 0]
