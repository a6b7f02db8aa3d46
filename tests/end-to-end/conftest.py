"""Gives every test the programs under test and a home folder of its own, off the network."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]

os.environ["PATH"] += f":{ROOT}/build/unpacked/bin:/usr/sbin"

pytest.register_assert_rewrite("support")
pytest_plugins = [f"support.{module.stem}" for module in sorted(HERE.glob("support/[a-z]*.py"))]


def pytest_addoption(parser):
    parser.addoption("--programs", default="build/address", help="the folder that holds tactus and tactusd")


@pytest.fixture(scope="session")
def programs(request):
    folder = ROOT / request.config.getoption("--programs")
    return SimpleNamespace(
        root=ROOT,
        folder=folder,
        tactusd=folder / "tactusd",
        tactus=folder / "tactus",
        ytdlp=ROOT / ".tools/bin/yt-dlp",
    )


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("TACTUS_", "XDG_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("CONFIGURATION_DIRECTORY", str(folder / "etc"))  # not this machine's own service
    monkeypatch.setenv("TACTUS_SOURCES", "library,upload")
    monkeypatch.setenv("TACTUS_LIBRARY_ANALYZE", "false")  # tests count analyses, and share two cores
    monkeypatch.setenv("ALSOFT_DRIVERS", "null")
    # A sanitiser's finding must not pass for an expected exit status of 1.
    monkeypatch.setenv("ASAN_OPTIONS", "exitcode=99")
    monkeypatch.setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")
    # Mesa synchronises its threads in ways that ThreadSanitizer cannot see.
    monkeypatch.setenv("TSAN_OPTIONS", "exitcode=99:ignore_noninstrumented_modules=1")
    return folder
