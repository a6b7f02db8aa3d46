"""Songs for the daemon's tests: as many different ones as wanted, of any size, and quick to analyse."""

import struct
import subprocess

from .tagged import chunk, tagged_wav


def clicks(seconds=8, salt=0, padding_kb=0):
    """120 BPM, at 16 kB a second. Each salt gives other bytes and the same beats."""
    padding = struct.pack("<I", salt) + bytes(1000 * padding_kb)
    return chunk(b"RIFF", tagged_wav(seconds=seconds)[8:] + chunk(b"JUNK", padding))


def encode(wav, path, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-i", "-", *options, path], input=wav, check=True)
    return path.read_bytes()
