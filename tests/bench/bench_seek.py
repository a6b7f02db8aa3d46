"""How long does a seek take in a three-hour mix? Sound, simulation and picture together, under Xvfb."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

MIX_S = 3 * 3600
LOOP_S = 20
TARGET = "under 200 ms, 0 frames out"
# A name, a file, how the loop is encoded, and how the mix is written from copies of its packets.
FORMATS = [
    ("MP3, seek table", "table.mp3", "-q:a 5", ""),
    ("MP3, no table", "bare.mp3", "-q:a 5", "-write_xing 0"),
    ("AAC in M4A", "aac.m4a", "-b:a 96k -aac_coder fast", ""),
    ("Opus in WebM", "opus.webm", "-c:a libopus -b:a 64k", ""),
    ("Opus in Ogg", "ogg.opus", "-b:a 64k", ""),
    ("Vorbis in Ogg", "vorbis.ogg", "-c:a libvorbis -q:a 1", ""),
    ("FLAC, mono", "mono.flac", "-ac 1 -ar 44100 -sample_fmt s16", ""),
]


def write_mixes(song: Path, folder: Path) -> None:
    ffmpeg = ["ffmpeg", "-v", "error"]
    writers = []
    for _, name, encoding, writing in FORMATS:
        loop = folder / f"loop-{name}"
        subprocess.run([*ffmpeg, "-t", str(LOOP_S), "-i", song, "-vn", *encoding.split(), loop], check=True)
        copy = ["-stream_loop", str(MIX_S // LOOP_S + 2), "-i", str(loop), "-c", "copy", *writing.split()]
        writers.append(subprocess.Popen([*ffmpeg, *copy, folder / name]))
    if any([writer.wait() for writer in writers]):
        raise SystemExit("ffmpeg could not write a mix")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, default=Path("build/demo"), help="the first one is looped")
    parser.add_argument("--programs", type=Path, default=Path("build"))
    options = parser.parse_args()
    song = min(path for path in options.songs.iterdir() if path.suffix in (".mp3", ".ogg", ".opus", ".flac"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_mixes(song, folder)
        command = [
            str(options.programs / "bench/seek"),
            str(MIX_S),
            *(str(folder / row[1]) for row in FORMATS),
        ]
        if "DISPLAY" not in os.environ:
            command = ["xvfb-run", "-a", *command]
        silent = os.environ | {"ALSOFT_DRIVERS": "null"}
        lines = subprocess.run(command, env=silent, check=True, stdout=subprocess.PIPE, text=True).stdout

    print("Seeking in 3 h, ms    median   worst   CPU  walking  indexing  frames out  target")
    row = "{median_ms:>8.0f}{worst_ms:>8.0f}{cpu_ms:>6.0f}{walk_ms:>9}{index_ms:>10}{frames_out:>12}  "
    for (title, *_), line in zip(FORMATS, lines.splitlines(), strict=True):
        print(f"{title:<20}" + row.format(**json.loads(line)) + TARGET)
    print("A seek ends when the music plays and a frame of 1280x720 has been drawn from the new place.")
    print("CPU is the most that one took on all threads, without the frame.")
    print(
        "Walking is the sound alone, to the middle, with no index. Indexing is done once, in the background."
    )


if __name__ == "__main__":
    main()
