"""tactusd's command line, and `analyze` in particular."""

import csv
import io
import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.songs import tagged_wav


@pytest.fixture
def tactusd(programs, tmp_path):
    def run(*arguments, **options):
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("stderr", subprocess.PIPE)
        return subprocess.run([programs.tactusd, *arguments], cwd=tmp_path, check=False, **options)

    return run


@pytest.fixture
def album(tmp_path):
    write_drums(tmp_path / "album/one.wav", steady_beats(120, 8))
    write_drums(tmp_path / "album/one.flac", steady_beats(100, 8))
    shutil.copy(tmp_path / "album/one.wav", tmp_path / "album" / os.fsdecode(b"two \xff\n.WAV"))
    (tmp_path / "album/#recycle").mkdir()
    shutil.copy(tmp_path / "album/one.wav", tmp_path / "album/#recycle/deleted.wav")
    (tmp_path / "album/notes.txt").write_text("not a song")
    (tmp_path / "album/loop").symlink_to(".")
    return "album"


def test_a_file_and_a_pipe_give_one_valid_timeline(tactusd, programs, tmp_path):
    song = write_drums(tmp_path / "a.m4a")
    from_file = tactusd("analyze", song)
    assert (from_file.returncode, from_file.stderr) == (0, b"")
    timeline = json.loads(from_file.stdout)
    jsonschema.validate(timeline, json.loads((programs.root / "proto/timeline.schema.json").read_text()))
    assert [beat["time"] for beat in timeline["beats"]] == pytest.approx(steady_beats(), abs=0.02)
    assert tactusd("analyze", "-", input=song.read_bytes()).stdout == from_file.stdout


def test_a_folder_gives_a_line_a_song_in_order_and_a_bad_one_spoils_none(tactusd, album, tmp_path):
    (tmp_path / "album/broken.mp3").write_text("<html>")
    result = tactusd("analyze", album)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["file"], round(line["tempo"])) for line in lines] == [
        ("album/one.flac", 100),
        ("album/one.wav", 120),
        ("album/two \ufffd\n.WAV", 120),
    ]
    assert result.returncode == 1
    assert b"album/broken.mp3" in result.stderr and b"audio" in result.stderr


def test_output_files_never_replace_each_other_or_earlier_work(tactusd, album, tmp_path):
    command = ["analyze", album, "--format", "beats", "--output", "out"]
    assert tactusd(*command).returncode == 0
    assert sorted(os.listdir(os.fsencode(tmp_path / "out"))) == [
        b"one (2).beats",
        b"one.beats",
        b"two \xff\n.beats",
    ]
    (tmp_path / "out/one.beats").write_text("corrected")
    assert b"--overwrite" in tactusd(*command).stderr
    assert (tmp_path / "out/one.beats").read_text() == "corrected"
    assert tactusd(*command, "--overwrite").returncode == 0
    assert (tmp_path / "out/one.beats").read_bytes() == tactusd(
        "analyze", "album/one.flac", "--format=beats"
    ).stdout


def test_a_terminal_sees_progress_while_a_song_is_awaited(programs, album, tmp_path):
    os.mkfifo(tmp_path / "late.wav")
    ours, theirs = pty.openpty()
    command = [programs.tactusd, "analyze", "late.wav", album, "--output", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=theirs) as process:
        os.close(theirs)
        subprocess.run("(sleep 0.6; cat album/one.wav) >late.wav", shell=True, cwd=tmp_path, check=True)
        assert b"of 4 done" in os.read(ours, 4096)
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([], 2, "Usage"),
        (["dance"], 2, 'unknown command "dance"'),
        (["analyze"], 2, "name a file"),
        (["analyze", "a", "--fromat", "json"], 2, "unknown option --fromat"),
        (["analyze", "a", "--format"], 2, "--format needs a value"),
        (["analyze", "a", "--format", "pdf"], 2, "must be one of json|beats"),
        (["analyze", "a", "--detector", "ear"], 2, "must be one of net|flux|grid"),
        (["analyze", "a", "--set", "flux.gap=1"], 2, "flux.gap must be"),
        (["analyze", "a", "b", "--format", "midi"], 2, "--output"),
        (["analyze", "missing.mp3"], 1, "No such file"),
        (["analyze", "."], 1, "no audio files"),
    ],
)
def test_a_mistake_is_named(tactusd, arguments, status, cause):
    result = tactusd(*arguments, text=True)
    assert (result.returncode, result.stdout) == (status, "")
    assert cause in result.stderr


def test_a_full_disk_is_a_failure(tactusd, tmp_path):
    with open("/dev/full", "wb") as full:
        result = tactusd("analyze", write_drums(tmp_path / "a.wav"), stdout=full)
    assert result.returncode == 1 and b"No space left" in result.stderr


def test_the_settings_listing_is_a_settings_file_and_the_docs_have_it(tactusd, programs, tmp_path):
    listing = tactusd("settings", "--set", "flux.gap=123", "--set", "subsonic.password=hunter2").stdout
    assert b"flux.gap = 123\n" in listing and b"hunter2" not in listing
    (tmp_path / "all.ini").write_bytes(listing)
    assert b"flux.gap = 123\n" in tactusd("settings", "--config", "all.ini").stdout
    tables = tactusd("settings", "--markdown").stdout
    assert (programs.root / "docs/settings.md").read_bytes().endswith(tables), "run `make docs`"


def test_a_secret_setting_leaves_the_process_list(programs):
    command = [programs.tactusd, "analyze", "-", "--set", "Subsonic.Password=hunter2", "--set=flux.gap=123"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        listed = Path(f"/proc/{process.pid}/cmdline")
        wait_until(lambda: b"Password=*******\0--set=flux.gap=123" in listed.read_bytes(), "the blot")


def test_a_folder_makes_one_table_and_a_bad_file_costs_only_its_row(tactusd, album, tmp_path):
    (tmp_path / "album/bad.mp3").write_text("not a song")
    (tmp_path / "album/z.wav").write_bytes(tagged_wav('=HYPERLINK("x")', 'Bö, "B"', "007"))
    ran = tactusd("analyze", album, "--format", "csv", "--detector", "grid")
    assert (ran.returncode, b"bad.mp3" in ran.stderr) == (1, True)
    assert ran.stdout.startswith(
        "\ufefffile,title,artist,album,duration,tempo,key,camelot,loudness,".encode()
    )
    *drums, tagged = csv.DictReader(io.StringIO(ran.stdout.decode("utf-8-sig"), newline=""))
    assert [(row["file"], round(float(row["tempo"]))) for row in drums] == [
        ("album/one.flac", 100),
        ("album/one.wav", 120),
        ("album/two \ufffd\n.WAV", 120),
    ]
    assert all(-40 < float(row["loudness"]) < 0 for row in drums)
    assert (tagged["title"], tagged["artist"], tagged["album"]) == ('\'=HYPERLINK("x")', 'Bö, "B"', "'007")
