"""The npm package, installed outside the checkout, in Node.js and in a browser."""

import json
import re
import subprocess

import pytest
from chromium import static_host

IN_BROWSER = """
    const done = arguments[0];
    (async () => {
      const { analyze } = await import("./node_modules/tactus/index.js");
      const bytes = await (await fetch("song.wav")).arrayBuffer();
      const audio = await new OfflineAudioContext(1, 1, 44100).decodeAudioData(bytes);
      const channels = [0, 1].map((channel) => audio.getChannelData(channel));
      const refusal = await analyze(channels, 44100, { settings: { "no.such": 1 } }).catch((e) => e.name);
      const song = await analyze(channels, 44100, { settings: { "tracker.meter": 3 } });
      const { beats, melody } = await analyze(channels, 44100, { onlyBeats: true });
      return [refusal, song.meter, beats.map((beat) => beat.time), melody];
    })().then(done, (error) => done(String(error)));
"""


def test_the_example_in_the_docs_and_a_page(game, programs, tmp_path):
    package = max((programs.root / "build").glob("tactus-*.tgz"), key=lambda path: path.stat().st_mtime)
    subprocess.run(["npm", "install", "--offline", "--no-audit", "--prefix", tmp_path, package], check=True)
    demo, song = min((programs.root / "build/demo").glob("*.ogg")), tmp_path / "song.wav"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-ss", "40", "-t", "30", "-i", demo, "-ar", "44100", song], check=True
    )
    native = json.loads(subprocess.check_output([programs.tactusd, "analyze", song]))
    beats = pytest.approx([beat["time"] for beat in native["beats"]], abs=0.002)

    example = re.search(r"```js\n(.*?)```", (programs.root / "docs/browser.md").read_text(), re.DOTALL)[1]
    (tmp_path / "beats.mjs").write_text(example)
    printed = subprocess.check_output(["node", "beats.mjs", song], cwd=tmp_path).split()
    assert list(map(float, printed)) == beats

    with static_host(tmp_path) as host:
        game.browser.get(host.url)
        assert game.browser.execute_async_script(IN_BROWSER) == ["RangeError", 3, beats, []]
