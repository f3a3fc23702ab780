import re
import tempfile
from pathlib import Path

from sitegen.build import build


def tags_shown(default_tags, pages):
    """Build a site of these pages, given as {name: own tags}, and return the tags that each one shows."""
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        (site / "site.toml").write_text(f"[defaults]\ntags = {default_tags}\n" if default_tags else "")
        for name, tags in pages.items():
            file = site / "content" / f"{name}.md"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("---\ndate: 2024-05-01\n" + (f"tags: {tags}\n" if tags else "") + "---\nText.\n")
        build(site, site / "out")
        built = {name: (site / "out" / name / "index.html").read_text() for name in pages}
    return {name: re.search('class="tags">(.*?)<', html)[1] for name, html in built.items()}
