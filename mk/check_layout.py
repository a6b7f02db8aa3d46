#!/usr/bin/python3
"""Fails on folders that include each other, and on includes that cross the walls of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

PARTS = ("common", "server", "client")
ANALYSIS = "common/analysis"
C_LIBRARY = set(
    """arm_neon.h immintrin.h wasm_simd128.h
    assert.h float.h limits.h math.h pthread.h setjmp.h stdalign.h stdarg.h stdatomic.h
    stdbool.h stddef.h stdint.h stdlib.h string.h""".split()
)
SOCKETS_AND_GL = re.compile(r"(GLFW|glad|AL|curl)/|microhttpd|sys/socket")

Includes = dict[str, list[str]]


def read_includes(root: Path) -> Includes:
    files = (path for part in PARTS for path in sorted((root / part).rglob("*.[ch]")))
    pattern = re.compile(r'^\s*#\s*include\s*[<"](.+?)[>"]', re.MULTILINE)
    return {str(path.relative_to(root)): pattern.findall(path.read_text()) for path in files}


def is_ours(name: str) -> bool:
    return name.split("/")[0] in PARTS


def siblings(file: str, included: str) -> tuple[str, str] | None:
    """The two folders at which the paths part, if each leads into one."""
    ours, theirs = Path(file).parent.parts, Path(included).parent.parts
    for depth, (mine, other) in enumerate(zip(ours, theirs, strict=False)):
        if mine != other:
            return "/".join(ours[: depth + 1]), "/".join(theirs[: depth + 1])
    return None


def cycles(includes: Includes) -> Iterator[str]:
    uses: dict[str, dict[str, str]] = {}
    for file, names in includes.items():
        for name in filter(is_ours, names):
            if pair := siblings(file, name):
                uses.setdefault(pair[0], {})[pair[1]] = f"{file} includes {name}"
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        ring = error.args[1]
        steps = (uses[user][used] for used, user in zip(ring, ring[1:], strict=False))
        yield "folders include each other: " + "; ".join(steps)


def crossed_walls(includes: Includes) -> Iterator[str]:
    for file, names in includes.items():
        part = file.split("/")[0]
        for name in names:
            if is_ours(name) and name.split("/")[0] not in (part, "common"):
                yield f"{file} includes {name}, of another program"
            if part == "common" and SOCKETS_AND_GL.match(name):
                yield f"{file} includes {name}, but common has no sockets and no GL"


def analysis_dependencies(includes: Includes) -> Iterator[str]:
    """Outside its folder, the analysis may use only headers that have no source file and need only libc."""
    waiting = [file for file in includes if file.startswith(ANALYSIS + "/")]
    seen = set(waiting)
    while waiting:
        file = waiting.pop()
        for name in includes[file]:
            header_only = name.startswith("common/base/") and name[:-1] + "c" not in includes
            if not (name in C_LIBRARY or name.startswith(ANALYSIS + "/") or header_only):
                yield f"{file} includes {name}, but the analysis needs only libc and libm"
            elif name in includes and name not in seen:
                seen.add(name)
                waiting.append(name)


def main() -> int:
    includes = read_includes(Path(sys.argv[1] if len(sys.argv) > 1 else "."))
    faults = [*cycles(includes), *crossed_walls(includes), *analysis_dependencies(includes)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
