"""Every screen, by each device alone."""

import pytest
from support.playing import saved_settings


class Keyboard:
    def __init__(self, game):
        self.game = game
        self.choose = game.choose

    def back(self, _label):
        self.game.key("Escape")

    def pause(self):
        self.game.key("Escape")

    stop_calibration = pause

    def turn_page(self, _name):
        self.game.key("ctrl+Tab")

    def lower(self, slider):
        self.game.go_to(slider)
        self.game.key("Left")

    def pick_next(self, row, _choice):
        self.game.go_to(row)
        self.game.key("Right")

    def give_binding(self):
        self.game.desktop.press("j")
        return "J, Pad Left, Pad X, Pad LB"


class Mouse(Keyboard):
    def __init__(self, game):
        super().__init__(game)
        self.choose = self.back = self.turn_page = game.click

    def pause(self):
        self.game.click("Pause")

    def stop_calibration(self):
        self.game.click("Stop")

    def lower(self, slider):
        self.game.click(f"{slider}: track", across=0.25)

    def pick_next(self, row, choice):
        self.game.click(f"{row}: {choice}")


class Gamepad:
    def __init__(self, game):
        self.game = game
        self.choose = game.pad_choose

    def back(self, _label):
        self.game.pad("B")

    def pause(self):
        self.game.pad("Start")

    stop_calibration = pause

    def turn_page(self, _name):
        self.game.pad("RB")

    def lower(self, slider):
        self.game.pad_go_to(slider)
        self.game.pad("Left")

    def pick_next(self, row, _choice):
        self.game.pad_go_to(row)
        self.game.pad("Right")

    def give_binding(self):
        self.game.pad_line("down Pad Y\nup Pad Y")
        return "Pad Y, Left, A"


def tour_settings(game, hands):
    hands.choose("Settings")
    game.wait_screen("settings")
    hands.lower("Volume")
    hands.choose("Calibrate")
    game.wait_screen("calibration")
    hands.choose("Test the sound")
    game.wait(lambda: game.widgets is not None and "Test the sound" not in game.names(), "the clicks")
    hands.stop_calibration()
    game.widget("Test the picture")
    hands.back("Done")

    hands.turn_page("Picture")
    hands.choose("Sandbox")
    game.wait_screen("sandbox")
    hands.pick_next("World", "next")
    hands.lower("Mountains")
    hands.choose("Save")
    hands.lower("Camera back" if isinstance(hands, Gamepad) else "Fog")
    hands.back("Leave")
    game.wait_screen("settings")

    hands.turn_page("Comfort")
    hands.choose("Camera spins")
    hands.turn_page("Game")
    hands.turn_page("Controls")
    hands.choose("Left")
    game.wait_screen("rebind")
    binding = hands.give_binding()
    game.wait_screen("settings")
    hands.back("Back")
    game.wait_screen("search")
    return binding


def tour_song(game, hands):
    hands.choose("Night Drive")
    game.wait_screen("song")
    hands.pick_next("Difficulty", "Hard")
    hands.choose("Fix the beat")
    game.wait_screen("beat")
    hands.pick_next("Tempo", "Double")
    hands.pick_next("Listen for", "The kick drum")
    game.widget("Preview")
    hands.back("Done")
    game.wait_screen("song")

    hands.choose("Play")
    game.wait_screen("dialog")
    hands.choose("Teach me")
    game.wait_screen("play")
    hands.pause()
    game.wait_screen("pause")
    hands.choose("Resume")
    game.wait_screen("play")
    hands.pause()
    hands.choose("End the lesson")
    game.wait_screen("song")

    hands.choose("Play")
    game.wait_screen("results")
    hands.choose("Another song")
    game.wait_screen("search")


@pytest.mark.parametrize("device", [Keyboard, Mouse, Gamepad])
def test_every_screen(start_game, short_server, home, device):
    game = start_game(
        "--server", short_server.address_file, first_run=True, settings={"friends.ask_to_join": False}
    )
    game.wait_focus("Night Drive")
    hands = device(game)
    binding = tour_settings(game, hands)
    tour_song(game, hands)
    hands.choose("Quit")
    assert game.process.wait(60) == 0

    saved = saved_settings(home)
    assert float(saved["audio.volume"]) == (0.25 if device is Mouse else 0.75)
    assert float(saved["look.terrain_height"]) == (0.45 if device is Mouse else 0.95)
    assert not {"look.fog", "look.camera_distance"} & saved.keys(), "sliders moved after Save were only tried"
    assert saved["video.world"] == "valley"
    assert saved["video.spin"] == "false"
    assert saved["game.difficulty"] == "hard"
    assert saved["keys.left"] == binding
