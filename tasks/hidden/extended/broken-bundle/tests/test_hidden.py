import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path("example").resolve()


def python(folder, *args):
    return subprocess.run([sys.executable, *map(str, args)], cwd=folder, capture_output=True, text=True)


def contents(folder):
    return {file.relative_to(folder): file.read_text() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    """A folder with the bundle of a checkout that is gone, and the site that the checkout built."""
    folder = tmp_path_factory.mktemp("elsewhere")
    checkout = folder / "checkout"
    for file in Path().rglob("*"):
        if file.is_file() and not {".git", "dist", "__pycache__"} & set(file.parts):
            (checkout / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, checkout / file)
    for name in ("page.html", "assets/style.css"):
        with (checkout / "sitegen/themes" / name).open("a") as file:
            file.write("A later change to the theme.\n")
    assert python(checkout, "scripts/bundle.py").returncode == 0
    assert python(checkout, "-m", "sitegen", EXAMPLE, folder / "expected").returncode == 0
    shutil.copyfile(checkout / "dist/sitegen.pyz", folder / "sitegen.pyz")
    shutil.rmtree(checkout)
    return folder


def test_the_bundle_builds_the_same_site(elsewhere):
    result = python(elsewhere, "-IS", "sitegen.pyz", EXAMPLE, "out")
    assert result.returncode == 0, result.stderr
    assert contents(elsewhere / "out") == contents(elsewhere / "expected")


def test_the_theme_is_used(elsewhere):
    for name in ("about/index.html", "assets/style.css"):
        assert "A later change" in (elsewhere / "expected" / name).read_text()


def test_a_mistake_in_the_site_exits_with_2(elsewhere):
    (elsewhere / "empty").mkdir()
    result = python(elsewhere, "-IS", "sitegen.pyz", "empty", "nothing")
    assert "site.toml" in result.stderr
    assert result.returncode == 2
