from typing import Any

Options = tuple[bool, str, int, tuple[tuple[str, float], ...]]

def analyze_samples(
    samples: Any, rate: int, channels: int, planar: bool, options: Options
) -> dict[str, Any]: ...
def analyze_file(descriptor: int, options: Options) -> dict[str, Any]: ...
