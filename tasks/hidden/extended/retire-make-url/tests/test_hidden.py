import re
import sys
from pathlib import Path

from sitegen import urls
from sitegen.build import build

BASE = "https://example.org/plants"
PAGES = ["/about/", "/guides/repotting/", "/journal/first-chillies/", "/welcome/"]


def addresses(file):
    return sorted(re.findall(r'https://[^\s"<]*', file.read_text()))


def test_the_old_function_is_gone():
    assert not hasattr(urls, "make_url")


def test_the_addresses_are_the_same(tmp_path):
    build(Path("example"), tmp_path)
    assert addresses(tmp_path / "feed.xml") == [BASE + path for path in ["/", *PAGES]]
    assert addresses(tmp_path / "sitemap.txt") == [BASE + path for path in ["/", *PAGES]]
    assert addresses(tmp_path / "robots.txt") == [f"{BASE}/sitemap.txt"]
    assert addresses(tmp_path / "about/index.html") == [f"{BASE}/about/", f"{BASE}/assets/style.css"]


def test_the_new_function_makes_them(tmp_path):
    made = set()

    def watch(frame, event, value):
        if event == "return" and frame.f_code.co_name == "absolute_url":
            made.add(value)

    sys.setprofile(watch)
    try:
        build(Path("example"), tmp_path)
    finally:
        sys.setprofile(None)
    assert made >= {BASE + path for path in ["/", "/sitemap.txt", "/assets/style.css", *PAGES]}
