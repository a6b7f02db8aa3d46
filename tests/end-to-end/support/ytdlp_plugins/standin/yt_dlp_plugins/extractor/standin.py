"""yt-dlp extractors that answer for YouTube from the loopback stand-in."""

from pathlib import Path

from yt_dlp.extractor.common import InfoExtractor, SearchInfoExtractor
from yt_dlp.utils import ExtractorError

BASE_URL = (Path(__file__).parents[3] / "url").read_text()


class StandInSearchIE(SearchInfoExtractor):
    IE_NAME = "standin:search"
    _SEARCH_KEY = "ytsearch"

    def _search_results(self, query):
        for video in self._download_json(f"{BASE_URL}/search", "search", query={"q": query}):
            yield {"_type": "url", "url": f"https://www.youtube.com/watch?v={video['id']}", **video}


class StandInWatchIE(InfoExtractor):
    IE_NAME = "standin:watch"
    _VALID_URL = r"https://www\.youtube\.com/watch\?v=(?P<id>[\w-]{11})$"

    def _real_extract(self, url):
        video_id = self._match_id(url)
        video = self._download_json(f"{BASE_URL}/watch/{video_id}", video_id)
        if "error" in video:
            raise ExtractorError(video["error"], expected=True)
        audio = {"url": f"{BASE_URL}/media/{video_id}", "ext": "mp3", "vcodec": "none", "acodec": "mp3"}
        return {**video, "formats": [audio]}
