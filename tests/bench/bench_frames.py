"""How fast is the picture? Times the scenes of a dense level; without a display, under Xvfb and llvmpipe."""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

TARGETS_FPS = {"low": 60, "default": 30}
OWN_TARGET_MS = 1
GPU_TARGET_MS = 2


def measure(programs: Path, mode: str, quality: str, size: str, frames: int) -> dict[str, Any]:
    """Twelve seconds of an expert level at 174 BPM, from the end of a build into its drop."""
    command = [str(programs / "bench/frames"), "--tempo=174", "--difficulty=expert", "--ghost", "--at=drop-3"]
    command += ["--seconds=12", f"--fps={frames / 12}", f"--mode={mode}", f"--size={size}"]
    command += [f"--set=video.quality={quality}", "--set=rules.no_fail=true"]
    if "DISPLAY" not in os.environ:
        command = ["xvfb-run", "-a", "-s", f"-screen 0 {size}x24", *command]
    figures: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return figures


def print_row(name: str, figures: dict[str, Any], target: str) -> None:
    print(
        f"{name:<26}{1000 / figures['wall_ms']:>7.1f}{figures['wall_ms']:>9.2f}{figures['wall_p99_ms']:>9.2f}"
        f"{figures['cpu_ms']:>9.2f}{figures['own_p99_ms']:>12.2f}  {target}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, help="not used: the level is made up, to be as dense as any")
    parser.add_argument("--programs", type=Path, default=Path("build"))
    parser.add_argument("--frames", type=int, default=240)
    options = parser.parse_args()

    print("The scene, without the HUD    fps       ms   p99 ms   CPU ms  own p99 ms  target")
    driver = ""
    for quality, fps in TARGETS_FPS.items():
        for mode in ("tunnel", "road"):
            figures = measure(options.programs, mode, quality, "1280x720", options.frames)
            print_row(f"{mode}, {quality}, 1280x720", figures, f"{fps} fps, own {OWN_TARGET_MS} ms")
            driver = figures["driver"]
    if "llvmpipe" in driver:
        print("high, 2560x1440: not measured, as its target is for a GPU")
    else:
        for mode in ("tunnel", "road"):
            figures = measure(options.programs, mode, "high", "2560x1440", options.frames)
            print_row(f"{mode}, high, 2560x1440", figures, f"{GPU_TARGET_MS} ms")
    print(f"On {driver}. CPU counts every thread; own is the renderer's work with the draw calls skipped.")


if __name__ == "__main__":
    main()
