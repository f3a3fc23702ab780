from pathlib import Path

import pytest

from sitegen.cli import main

PAGES = {
    "about": ("2024-01-02", "very small"),
    "guides/repotting": ("2024-02-10", "Wait until roots show"),
    "journal/first-chillies": ("2024-03-14", "Six of the eight seeds"),
    "welcome": ("2024-01-01", "Start with the guides"),
}


@pytest.mark.parametrize("page", PAGES)
def test_the_page_is_built_with_its_date(page):
    day, words = PAGES[page]
    html = Path("public", page, "index.html").read_text()
    assert f"<time>{day}</time>" in html
    assert words in html


def test_the_command_works_and_gives_what_is_in_public(tmp_path):
    assert main(["example", str(tmp_path)]) == 0
    for file in filter(Path.is_file, tmp_path.rglob("*")):
        assert ("public" / file.relative_to(tmp_path)).read_text() == file.read_text()
