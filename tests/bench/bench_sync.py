"""Picture against sound: records the screen and a real sound server together while the game plays.

The game blinks its sync marker around each beat, and the song has a drum on each, so the figure covers the
decoder, the analysis, the song clock and the frame's timing.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).parents[1] / "end-to-end"))

from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.frame_log import read_frames
from support.sound_server import SoundServer
from support.x11 import start_xvfb

Times: TypeAlias = NDArray[np.float64]

TEMPO = 113  # in step with neither the game's frames nor the recorder's
RATE_HZ = 48000
GRAB_FPS = 240
SIDE_PX = 4
HITCH_MS = 25
LEAST_STEADY_SHARE = 0.8


def record(seconds: int, path: Path, env: dict[str, str], place: str = "20,20") -> None:
    """Both streams carry wall-clock times."""
    queue = ["-thread_queue_size", "4096"]
    screen = [
        "-f",
        "x11grab",
        "-draw_mouse",
        "0",
        "-framerate",
        str(GRAB_FPS),
        "-video_size",
        f"{SIDE_PX}x{SIDE_PX}",
    ]
    sound = ["-f", "pulse", "-channels", "1", "-sample_rate", str(RATE_HZ), "-fragment_size", "960"]
    output = [
        "-fps_mode",
        "passthrough",
        "-enc_time_base",
        "-1",
        "-c:v",
        "rawvideo",
        "-pix_fmt",
        "gray",
        "-c:a",
        "pcm_s16le",
    ]
    inputs = [*queue, *screen, "-i", f"{env['DISPLAY']}+{place}", *queue, *sound, "-i", "game.monitor"]
    command = ["ffmpeg", "-v", "error", "-copyts", *inputs, *output, str(path)]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE) as ffmpeg:
        try:
            ffmpeg.wait(seconds)
        except subprocess.TimeoutExpired:
            ffmpeg.communicate(b"q")


def read_stream(path: Path, stream: str) -> tuple[Times, Times, bytes]:
    """Each packet's time and size, and all of their bytes."""
    probe = ["-select_streams", stream, "-show_entries", "packet=pts_time,size", "-of", "csv=p=0"]
    lines = subprocess.check_output(["ffprobe", "-v", "error", *probe, path], text=True).split()
    times, sizes = np.array([line.split(",")[:2] for line in lines], float).T
    copy = ["-map", f"0:{stream}", "-c", "copy", "-f", "data", "-"]
    return times, sizes, subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, *copy])


def blink_times(path: Path) -> Times:
    times, _, pixels = read_stream(path, "v")
    lit = np.frombuffer(pixels, np.uint8)[:: SIDE_PX**2] > 128
    between = (times[:-1] + times[1:]) / 2
    ons, offs = between[~lit[:-1] & lit[1:]], between[lit[:-1] & ~lit[1:]]
    offs = offs[offs > ons[0]]
    return (ons[: len(offs)] + offs) / 2


def drum_times(path: Path) -> Times:
    times, sizes, data = read_stream(path, "a")
    samples = np.abs(np.frombuffer(data, "<i2").astype(np.int32))
    sounding = np.flatnonzero(samples > samples.max() / 50)
    starts = sounding[1:][np.diff(sounding) > RATE_HZ / 20]
    first_samples = np.cumsum(sizes / 2) - sizes / 2
    packets = np.searchsorted(first_samples, starts, "right") - 1
    return times[packets] + (starts - first_samples[packets]) / RATE_HZ


def report(blinks: Times, drums: Times, speed: int = 100, target_ms: int = 5) -> None:
    """A hitch, in the game or in the recorder, spoils a few beats by a lot, so those are counted apart."""
    blinks = blinks[1:-1]
    errors_ms = 1000 * np.array([blink - drums[np.abs(drums - blink).argmin()] for blink in blinks])
    steady = np.abs(errors_ms - np.median(errors_ms)) < HITCH_MS
    minutes = (blinks - blinks[0]) / 60
    length = f"{len(errors_ms)} beats over {60 * minutes[-1]:.0f} s"
    print(f"Picture against sound at {speed}% speed, {length} (late is positive)")
    print(f"median difference    {np.median(errors_ms):+6.1f} ms   target: within {target_ms} ms")
    print(f"median distance      {np.median(np.abs(errors_ms)):6.1f} ms   frames are 16.7 ms apart")
    print(f"beats in a hitch     {np.count_nonzero(~steady):6}")
    if steady.mean() < LEAST_STEADY_SHARE:
        print("The machine was too busy for these figures to mean much.")
        return
    (slope, _), covariance = np.polyfit(minutes[steady], errors_ms[steady], 1, cov=True)
    print(f"drift a minute       {slope:+6.2f} ms   ± {2 * covariance[0, 0] ** 0.5:.2f}; target: none")


def measure(game: Path, seconds: int, speed: int, folder: Path, env: dict[str, str]) -> None:
    song = write_drums(folder / "song.flac", steady_beats(TEMPO, 2 * seconds + 30))
    settings = ["video.sync_marker=true", "video.quality=low", "video.width=320", "video.height=200"]
    settings += ["audio.hit_volume=0", "audio.menu_volume=0", f"game.frame_log={folder / 'frames'}"]
    options = [word for setting in settings for word in ("--set", setting)]
    pad = folder / "gamepad"
    os.mkfifo(pad)
    env = env | {"TACTUS_TEST_GAMEPAD": str(pad)}
    with subprocess.Popen([game, song, "--autoplay", *options], env=env) as playing:
        try:
            wait_until(
                lambda: any(frame.song_ms > 1000 for frame in read_frames(folder / "frames")), "the song"
            )
            button = "Up" if speed > 100 else "Down"
            pad.write_text("plug\n" + f"down Pad {button}\nup Pad {button}\n" * (abs(speed - 100) // 25))
            wait_until(lambda: read_frames(folder / "frames")[-1].song_ms > 3000, "the new speed")
            record(seconds, folder / "both.nut", env)
        finally:
            playing.terminate()
    report(blink_times(folder / "both.nut"), drum_times(folder / "both.nut"), speed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30, help="how long to record; 600 shows drift")
    parser.add_argument("--speed", type=int, default=100, choices=range(50, 201, 25), help="in percent")
    parser.add_argument("--programs", type=Path, default=Path("build"))
    parser.add_argument("--songs", help="not used: the song is made here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sound = SoundServer(Path(folder))
        xvfb, display = start_xvfb()
        private = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder)
        env = {
            **os.environ,
            **private,
            **sound.client_env,
            "DISPLAY": display,
            "TACTUS_SOURCES": "library,upload",
        }
        try:
            measure(arguments.programs / "tactus", arguments.seconds, arguments.speed, Path(folder), env)
        finally:
            sound.stop()
            xvfb.terminate()


if __name__ == "__main__":
    main()
