"""What a wheel holds, which the editable install that the other tests use cannot show."""

import tomllib
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_source_file_is_packaged():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = [ROOT.joinpath(*package.split(".")[1:]) for package in setup["packages"]]
    patterns = ["*.py", *setup["package-data"]["*"]]
    packaged = {file for folder in folders for pattern in patterns for file in folder.glob(pattern)}
    present = {
        file for top in setup["package-dir"].values() for file in (ROOT / top).rglob("*") if file.is_file()
    }
    assert {file for file in present - packaged if not fnmatch(str(file), "*__pycache__*")} == set()
