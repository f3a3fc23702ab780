"""Reads pyproject.toml as setuptools would, since the sandbox has no setuptools."""

import glob
import pkgutil
import sys
import tomllib
from pathlib import Path

import pytest

import sitegen


@pytest.fixture
def settings():
    return tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))


def test_the_rest_is_kept(settings):
    assert settings["build-system"]["build-backend"] == "setuptools.build_meta"
    assert settings["project"]["name"] == "sitegen"
    assert sorted(settings["project"]["keywords"]) == ["blog", "markdown", "static-site"]


def test_the_command_builds_a_site(settings, tmp_path, monkeypatch):
    target = settings["project"]["scripts"]["sitegen"]
    assert ":" in target
    monkeypatch.setattr(sys, "argv", ["sitegen", "example", str(tmp_path)])
    assert not pkgutil.resolve_name(target)()
    assert (tmp_path / "index.html").exists()


def test_the_version_comes_from_the_package(settings):
    assert "version" in settings["project"]["dynamic"]
    assert "version" not in settings["project"]
    attribute = settings["tool"]["setuptools"]["dynamic"]["version"]["attr"]
    assert pkgutil.resolve_name(attribute) == sitegen.__version__


def test_the_whole_theme_is_installed(settings):
    options = settings["tool"]["setuptools"]
    packages = options.get("packages")
    if not isinstance(packages, list):
        packages = ["sitegen", "sitegen.themes", "sitegen.themes.assets"]
    assert "sitegen" in packages
    installed = {
        Path(file).resolve()
        for package in packages
        for key in (package, "*")
        for pattern in options["package-data"].get(key, [])
        for file in glob.glob(f"{package.replace('.', '/')}/{pattern}", recursive=True)
    }
    for name in ("index.html", "page.html", "assets/style.css"):
        assert Path("sitegen/themes", name).resolve() in installed
