"""The web page in headless Chromium."""

import base64
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from support.daemon import wait_until
from support.drums import steady_beats, write_drums
from support.songs import save, tagged_wav

TITLE = "<img src=x onerror=alert(1)> it's 'loud'"
COUNT_CLICKS = """
    window.clicks = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { clicks.push(at); start.call(this, at); };
"""
HOLD_UPLOADS = """
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (body) { window.letUploadGo = () => send.call(this, body); };
"""
DROP = """
    const files = new DataTransfer();
    for (const [name, data] of arguments[0])
        files.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: files, bubbles: true}));
"""


class Page:
    def __init__(self, browser):
        self.browser = browser

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.browser.execute_script("return document.querySelector(arguments[0]).innerText", selector)

    def wait_for(self, selector, text):
        wait_until(lambda: text in self.text(selector), f"{text} in {selector}")

    def drop(self, files):
        self.browser.execute_script(
            DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()]
        )

    def pick(self, title):
        self.wait_for("#hits", title)
        next(
            hit for hit in self.browser.find_elements("css selector", "#hits button") if title in hit.text
        ).click()
        self.wait_for("#title", title)
        self.wait_for("#facts", "BPM")

    def column(self, number):
        script = "return [...document.querySelectorAll(arguments[0])].map((cell) => cell.textContent)"
        return self.browser.execute_script(script, f"#table-rows td:nth-child({number})")

    def wait_for_titles(self, titles):
        wait_until(lambda: self.column(1) == titles, titles)

    def press(self, keys):
        self.browser.switch_to.active_element.send_keys(keys)

    def copied_command(self):
        permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        self.browser.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
        self["#copy"].click()
        self.wait_for("#copy", "Copied")
        return self.browser.execute_script("return navigator.clipboard.readText()")

    def touch(self, kind, *xs):
        top = self.browser.execute_script(
            "return document.querySelector('#plot').getBoundingClientRect().top"
        )
        points = [{"x": self["#plot"].rect["x"] + x, "y": top + 99, "id": i} for i, x in enumerate(xs)]
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


@pytest.fixture
def page(tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path / "downloads")})
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    flags += " disable-component-update disable-dev-shm-usage window-size=1400,900"
    for flag in flags.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as browser:
        yield Page(browser)


def test_search_plot_listen_export_and_read(page, start_daemon, tmp_path):
    write_drums(tmp_path / "music/a.ogg", steady_beats(120, 20), title=TITLE, artist="Motörhead")
    write_drums(tmp_path / "music/b.ogg", steady_beats(100, 4), title="Another")
    daemon = start_daemon(libraries=[tmp_path / "music"])
    page.browser.get(daemon.address)
    page.wait_for("#hits", "Another")
    assert "token" not in page.browser.current_url
    page["#query"].send_keys("motorhead" + Keys.ENTER)
    wait_until(lambda: "Another" not in page.text("#hits"), "the search")
    page.browser.execute_script("document.querySelector('#hits button').click()")
    page.wait_for("#facts", "120.0 BPM")
    assert page.text("#title") == TITLE

    whole = page["#plot"].screenshot_as_png
    page["#zoom-in"].click()
    assert page["#plot"].get_attribute("title") == "0:00 to 0:10"
    assert page["#plot"].screenshot_as_png != whole

    page.browser.execute_script(COUNT_CLICKS)
    page["#play"].click()
    page.wait_for("#position", "0:01")
    first, second = page.browser.execute_script("return clicks")[:2]
    assert second - first == pytest.approx(0.5, abs=0.002)
    page["#play"].click()

    Select(page["#format"]).select_by_value("beats")
    page["#download"].click()
    saved = wait_until(lambda: list(tmp_path.glob("downloads/*.beats")), "the download")[0]
    assert len(saved.read_text().splitlines()) == len(steady_beats(120, 20))
    assert daemon.player_token not in page.text("#curl")
    assert subprocess.check_output(["sh", "-c", page.copied_command()]) == saved.read_bytes()

    page["#show-reference"].click()
    page.wait_for("#reference", "/v1/tracks/{id}/timeline")
    page["#reference summary"].click()
    page.wait_for("#reference details", "tracks[].artist")
    assert "What went wrong" not in page.text("#reference details")
    loaded = page.browser.execute_script("return performance.getEntriesByType('resource').map((r) => r.name)")
    assert all(url.startswith(daemon.url) for url in loaded)
    assert page.browser.get_log("browser") == []


def test_signing_in_uploading_and_coming_back(page, start_daemon, tmp_path):
    daemon = start_daemon()
    page.browser.get(daemon.url + "/#token=wrong")
    page.wait_for("#problem", "does not know that token")
    page.press(daemon.player_token + Keys.ENTER)
    page.wait_for("#search-state", "Nothing on this server")

    page["#show-reference"].click()
    songs = {
        f"{tempo} it's.mp3": write_drums(tmp_path / f"{tempo}.mp3", steady_beats(tempo)).read_bytes()
        for tempo in (100, 120)
    }
    page.drop({"notes.txt": b"shopping list", **songs})
    page.wait_for("#problem", "notes.txt: ")
    page.wait_for("#facts", "100.0 BPM")
    assert "100 it's" in page.text("#hits [aria-pressed=true]")

    Select(page["#format"]).select_by_value("midi")
    subprocess.run(["sh", "-c", page.copied_command()], cwd=tmp_path, check=True)
    assert (tmp_path / "100 it's.mid").read_bytes().startswith(b"MThd")

    page.pick("120 it's")
    assert not page["#problem"].is_displayed()
    page.press(Keys.RIGHT * 3)
    page.wait_for("#position", "0:03")
    page.press(" ")
    page.wait_for("#play", "Pause")
    page.browser.back()
    page.wait_for("#facts", "100.0 BPM")
    url = page.browser.current_url
    page.browser.switch_to.new_window("tab")
    page.browser.get(url)
    page.wait_for("#facts", "100.0 BPM")

    whole = page["#plot"].get_attribute("title")
    page.touch("touchStart", 300, 400)
    page.touch("touchMove", 200, 600)
    page.touch("touchEnd")
    wait_until(lambda: page["#plot"].get_attribute("title") != whole, "the pinch")
    place = page["#play"].location
    page["#plot"].click()
    assert page["#play"].location == place
    page.wait_for("#play", "Pause")

    daemon.stop()
    Select(page["#detector"]).select_by_visible_text("flux")
    page.wait_for("#problem", "cannot be reached")
    assert page["#detector"].get_attribute("value") == "" and page.browser.current_url == url


def test_on_a_phone_lossless_songs_play_and_an_error_is_in_view(page, start_daemon, tmp_path):
    write_drums(tmp_path / "music/Apple.m4a", steady_beats(120, 5), options=["-c:a", "alac"])
    write_drums(tmp_path / "music/Amiga.aiff", steady_beats(100, 5))
    daemon = start_daemon(libraries=[tmp_path / "music"])
    phone = {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page.browser.get(daemon.address)
    for title in ("Apple", "Amiga"):
        page.pick(title)
        page["#play"].click()
        page.wait_for("#position", "0:01")
    assert not page["#problem"].is_displayed()

    daemon.stop()
    page["#download"].click()
    page.wait_for("#problem", "cannot be reached")
    top, bottom, scrolled = page.browser.execute_script(
        "const box = document.querySelector('#problem').getBoundingClientRect();"
        "return [box.top, box.bottom, scrollY]"
    )
    assert scrolled > 0 and 0 < top < bottom <= phone["height"]
    daemon.start()
    page["#download"].click()
    wait_until(lambda: not page["#problem"].is_displayed(), "the error to go")


def test_an_upload_outlasts_picking_a_song_and_a_search_starts_at_the_top(page, start_daemon, tmp_path):
    write_drums(tmp_path / "music/Another Song.ogg", steady_beats(120, 5))
    for number in range(25):
        save(tmp_path / f"music/{number}.wav", tagged_wav(f"Song {number}", seconds=0.5))
    daemon = start_daemon(libraries=[tmp_path / "music"])
    daemon.search("")
    page.browser.get(daemon.address)
    page.wait_for("#hits", "Another Song")
    page.browser.execute_script(HOLD_UPLOADS)
    page.drop({"Late.wav": tagged_wav("Late")})
    wait_until(lambda: page.browser.execute_script("return Boolean(window.letUploadGo)"), "the upload")
    page.pick("Another Song")
    assert page["#uploads progress"].is_displayed()
    page.browser.execute_script("letUploadGo()")
    page.wait_for("#hits", "Late")
    assert page.text("#title") == "Another Song"

    scrolled = "return document.querySelector('#hits').scrollTop"
    assert page.browser.execute_script(f"{scrolled} = 300") and page.browser.execute_script(scrolled) > 0
    page["#query"].send_keys("song")
    wait_until(lambda: "Late" not in page.text("#hits"), "the search")
    assert page.browser.execute_script(scrolled) == 0


def test_the_catalogue_sorts_and_filters(page, start_daemon, tmp_path, monkeypatch):
    monkeypatch.delenv("TACTUS_LIBRARY_ANALYZE")
    for title, tempo in {TITLE: 132, "Slow": 90, "Middle": 110}.items():
        write_drums(tmp_path / f"music/{tempo}.ogg", steady_beats(tempo, 8), title=title)
    chord = "aevalsrc=(sin(440*PI*t)+sin(523.25*PI*t)+sin(659.26*PI*t)+sin(220*PI*t))/5:d=8"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", chord, tmp_path / "music/Chord.flac"], check=True
    )
    daemon = start_daemon({"library.analyze_when_idle": False}, libraries=[tmp_path / "music"])
    page.browser.get(daemon.address)
    page["#show-catalogue"].click()
    wait_until(lambda: len(page.column(5)) == 4 and all(page.column(5)), "the tempos")

    page["#filter-min_tempo"].send_keys("80")
    page["#table-head th:nth-child(5) button"].click()
    page.wait_for_titles(["Slow", "Middle", TITLE])
    assert [round(float(tempo)) for tempo in page.column(5)] == [90, 110, 132]
    page["#table-head th:nth-child(5) button"].click()
    page["#filter-max_tempo"].send_keys("120")
    page.wait_for_titles(["Middle", "Slow"])
    page.browser.refresh()
    page.wait_for_titles(["Middle", "Slow"])
    assert page["#table-head th:nth-child(5)"].get_attribute("aria-sort") == "descending"
    page.wait_for("#table-state", "2 of 4 songs")

    for name in ("min_tempo", "max_tempo"):
        page[f"#filter-{name}"].send_keys(Keys.END + Keys.BACKSPACE * 3)
    page["#filter-key"].send_keys("8A")
    page.wait_for_titles(["Chord"])
    assert page.column(6) == ["8A · A minor"]
    page["#table-rows a"].click()
    page.wait_for("#title", "Chord")
    page.browser.back()
    page.wait_for_titles(["Chord"])
    assert page.browser.get_log("browser") == []
