"""Finding songs in the window: remote sources, failures, other scripts, and text entry."""

import re
import shutil

from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.playing import saved_settings

TITLES = ["Motörhead", "夜", "사이렌", "حبيبي يا نور"]


def songs(game):
    return [name.removeprefix("Star: ") for name in game.names() if name.startswith("Star: ")]


def wait_songs(game, wanted):
    game.wait(lambda: game.widgets is not None and songs(game) == wanted, f"the songs {wanted}")


def test_remote_hits_and_a_stalled_download(start_game, start_daemon, archive, short_song):
    remote = archive.add("Night Ferry", "Bo", short_song.read_bytes(), duration=5, fault="stall")
    archive.search_fault = "silent"
    settings = {"sources": "library,archive", "source.idle_timeout": 4, **archive.settings}
    daemon = start_daemon(settings, libraries=[short_song.parent])
    game = start_game("--server", daemon.address_file)

    game.type("night")
    wait_songs(game, ["Night Drive"])
    assert not archive.requests, "typing asks no remote source"
    game.key("Return")
    game.wait_focus("Night Drive")
    place = game.focus()
    archive.search_fault = None
    archive.release()
    wait_songs(game, ["Night Drive", "Night Ferry"])
    assert game.focus() == place

    archive.released.clear()
    game.key("Down", "Return")
    game.wait_screen("loading")
    game.key("Escape")
    game.wait_focus("Night Ferry")

    game.key("Return")
    game.wait_shown("stalled")
    game.wait_focus("Try again")
    remote.fault = None
    archive.release()
    game.key("Return")
    game.wait_screen("song")

    archive.search_fault = "down"
    game.key("Escape")
    game.type("ada")
    game.key("Return")
    game.wait_shown("503")
    wait_songs(game, ["Night Drive"])


def test_outside_services_are_named_and_each_has_a_switch(
    start_game, start_daemon, archive, audius, headless, short_song, home
):
    archive.add("Night Ferry", "Bo", short_song.read_bytes(), duration=5)
    daemon = start_daemon({"sources": "library,archive,audius", **archive.settings, **audius.settings})
    game = start_game("--server", daemon.address_file)
    game.type("night")
    assert game.wait_shown("sends your words").endswith("to Audius and Internet Archive.")
    game.key("F1", "ctrl+shift+Tab", "ctrl+shift+Tab")
    game.choose("Audius")
    game.key("Escape")
    game.wait_shown("sends your words to Internet Archive.")
    game.key("Return")
    wait_songs(game, ["Night Ferry"])
    assert game.stop() == 0
    assert saved_settings(home)["search.audius"] == "false"
    headless.clears("--server", daemon.address, "--search", "ferry")
    assert not audius.requests


def test_titles_in_every_script(start_game, start_daemon, tmp_path):
    music = tmp_path / "music"
    music.mkdir()
    plain = write_drums(tmp_path / "plain.wav", steady_beats(120, 2))
    for name in [*TITLES, "broken \udcff name"]:
        shutil.copy(plain, music / f"{name}.wav")
    daemon = start_daemon(libraries=[music])
    game = start_game("--server", daemon.address_file)
    game.wait(
        lambda: game.widgets and sorted(songs(game)) == sorted([*TITLES, "broken � name"]), "every title"
    )

    game.type("motorhead")
    wait_songs(game, ["Motörhead"])
    for title in TITLES[1:]:
        game.key("ctrl+a")
        game.paste(title + "\n")
        wait_songs(game, [title])

    game.key("ctrl+shift+Left", "ctrl+x")
    game.key("ctrl+a")
    game.type("qqq")
    wait_songs(game, [])
    wait_until(lambda: game.desktop.clipboard() == "نور", "the clipboard")

    game.key("Escape")
    game.wait(lambda: game.widgets and game.focus().name in songs(game), "the focus on the first song")
    game.pad_go_to("Search")
    game.pad("A")
    game.wait_screen("typing")
    for letter in "mozt":
        game.pad_choose(letter)
    game.pad("LB", "X", "Start")
    game.wait_focus("Motörhead")
    game.pad("Y")
    game.widget("Starred: Motörhead")


def test_another_music_folder_typed_on_azerty_and_songs_that_are_gone(desktop, start_game, programs, home):
    desktop.set_layout("fr")
    store = home / ".local/share/tactus/player.sqlite"
    store.parent.mkdir(parents=True)
    shutil.copy(programs.root / "tests/data/game-1/other-player.sqlite", store)
    write_drums(home / "Music/night.wav", steady_beats(120, 1), title="Night Drive")
    noon = write_drums(home / "noon/noon.wav", steady_beats(120, 1), title="High Noon")
    game = start_game()
    game.widget("Night Drive")
    game.choose("Your music")
    game.choose("Music")
    game.choose("Remove")
    game.choose("Add a folder")
    game.widget("noon")
    game.paste("~/nowhere")
    game.key("Return")
    game.wait_shown("cannot open the folder")
    game.key("ctrl+a")
    game.paste("~/noon")
    game.key("Return")
    game.wait_focus("Add this folder")
    game.key("Return")
    game.wait_shown("1 song in 1 folder")
    game.key("Escape")
    game.wait(lambda: game.widgets and {"Night Drive", "High Noon"} & {*songs(game)} == {"High Noon"}, "noon")
    assert not [text for text in game.shown if "server" in text]

    noon.unlink()
    game.choose("High Noon")
    game.widget("Find another")
    assert re.search("is gone|no track", game.shown[-1]), "whether or not the library has noticed yet"
    game.key("Escape")
    game.click("Favourites")
    game.click("Later")  # marked on some other server
    game.wait_shown('unknown track id "archive-later"')


def test_pasting_a_servers_address(start_game, short_server, home, tmp_path):
    address = short_server.address_file.read_text().strip()
    wrong = tmp_path / "address"
    wrong.write_text(address.replace("token=", "token=x"))
    game = start_game("--server", wrong)
    game.wait_shown("token")

    game.choose("Server")
    game.wait_focus("Address")
    game.key("ctrl+a")
    game.paste("not an address")
    game.key("Return")
    game.wait_shown("address")
    game.key("ctrl+a")
    game.paste(address + "\r\n")
    game.key("Return", "Escape")
    wait_songs(game, ["Night Drive"])
    assert "Server" not in game.names()
    assert game.stop() == 0
    assert saved_settings(home)["net.server"] == address
    assert address.split("token=")[1][:16] not in str(game.log)


def test_installing_ytdlp_takes_one_confirmed_step(start_game, releases, home, tmp_path):
    sources = {"sources": "library,youtube", "youtube.cover_url": releases.url, **releases.settings}
    env = {"TACTUS_" + key.upper().replace(".", "_"): value for key, value in sources.items()}
    game = start_game(env={**env, "PATH": str(tmp_path)})

    game.choose("Install…")
    game.choose("Cancel")
    game.wait_focus("Install…")
    assert not releases.requests

    game.key("Return")
    game.choose("Install")
    game.wait_shown("YouTube is ready")
    assert list(home.rglob("yt-dlp"))
