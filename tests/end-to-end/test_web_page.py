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

TITLE = "<img src=x onerror=alert(1)> it's 'loud'"
COUNT_CLICKS = """
    window.clicks = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { clicks.push(at); start.call(this, at); };
"""
DROP = """
    const files = new DataTransfer();
    files.items.add(new File([Uint8Array.from(atob(arguments[1]), (c) => c.charCodeAt(0))], arguments[0]));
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

    def drop(self, name, data):
        self.browser.execute_script(DROP, name, base64.b64encode(data).decode())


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
    page.browser.execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    )
    page["#copy"].click()
    page.wait_for("#copy", "Copied")
    command = page.browser.execute_script("return navigator.clipboard.readText()")
    assert subprocess.check_output(["sh", "-c", command]) == saved.read_bytes()

    page["#show-reference"].click()
    page.wait_for("#reference", "/v1/tracks/{id}/timeline")
    loaded = page.browser.execute_script("return performance.getEntriesByType('resource').map((r) => r.name)")
    assert all(url.startswith(daemon.url) for url in loaded)
    assert page.browser.get_log("browser") == []


def test_signing_in_and_dropping_files(page, start_daemon, tmp_path):
    daemon = start_daemon()
    page.browser.get(daemon.url + "/#token=wrong")
    page.wait_for("#problem", "token")
    page["#address"].send_keys(daemon.address + Keys.ENTER)
    page.wait_for("#search-state", "Nothing on this server")
    page.drop("notes.txt", b"shopping list")
    page.wait_for("#problem", "audio")
    page.drop("My Demo.mp3", write_drums(tmp_path / "a.mp3", steady_beats(100)).read_bytes())
    page.wait_for("#facts", "100.0 BPM")
    page.wait_for("#hits", "My Demo")
