"""The picture fills the window and the mouse lines up with it, at any size and density."""

import subprocess

import numpy as np
import pytest

FOCUS_PINK = (0xFF, 0x3D, 0x9E)


@pytest.fixture
def dense_display(display):
    """The desktop asks for everything twice as large."""
    resources = ["xprop", "-display", display, "-root"]
    subprocess.run(
        [*resources, "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"], check=True
    )
    yield
    subprocess.run([*resources, "-remove", "RESOURCE_MANAGER"], check=True)


def assert_lit_where_pointed(game, name):
    """Points at a widget, and finds the focus's outline around that very place in the real picture."""
    game.point(name, across=0.4)
    game.point(name)
    game.wait_focus(name)
    box = game.focus()

    def outlined():
        near = np.abs(game.pixels().astype(int) - FOCUS_PINK).sum(axis=2) < 60
        rows = np.flatnonzero(near[:, box.x + box.width // 2])
        return all(np.any(np.abs(rows - edge) <= 2) for edge in (box.y, box.y + box.height))

    assert any(outlined() for _ in range(30))  # the light takes a few frames to come up


def test_hidpi_and_ultrawide(dense_display, start_game, short_server):
    game = start_game("--server", short_server.address_file)
    assert game.pixels().shape == (540, 960, 3)
    assert game.widget("Quit").x + game.widget("Quit").width == 960 * 0.95
    assert_lit_where_pointed(game, "Quit")

    game.xdotool("windowsize", game.window, 1260, 360)
    game.wait(lambda: game.widgets and game.widget("Search").x == 342, "the menu in the middle")
    assert_lit_where_pointed(game, "Night Drive")
    picture = game.pixels()
    assert picture[:, :40].any()
    assert picture[:, -40:].any()
    game.click("Settings")
    game.wait_screen("settings")
