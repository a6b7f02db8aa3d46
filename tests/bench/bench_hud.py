"""What does the HUD cost at 1280x720? Without a display, under Xvfb and llvmpipe."""

import argparse
import json
import os
import subprocess
from pathlib import Path

TARGET = "p99 under 0.3 ms, no allocation"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=Path, help="not used: the levels are made up")
    parser.add_argument("--programs", type=Path, default=Path("build"))
    command = [str(parser.parse_args().programs / "bench/hud")]
    if "DISPLAY" not in os.environ:
        command = ["xvfb-run", "-a", *command]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

    print(
        f"{'The HUD, CPU ms':<18}{'first':>8}{'median':>8}{'p99':>8}{'filled':>8}{'allocations':>13}  target"
    )
    row = "{run:<18}{first_ms:>8.2f}{median_ms:>8.3f}{p99_ms:>8.3f}{filled_ms:>8.2f}{allocations:>13}  "
    for line in lines:
        print(row.format(**json.loads(line)) + TARGET)
    print("The first frame of a run rasterises its glyphs. Only filled includes the driver, on every thread.")


if __name__ == "__main__":
    main()
