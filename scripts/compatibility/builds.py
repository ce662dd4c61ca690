"""The two builds that are compared. Each is made when it is first needed."""

import os
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

from .compare import Broken

RELEASE = "b2dae05"
ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
CACHE = TARGET / "compatibility"


class Builds:
    """`old` and `new` are folders that hold `rokade` and `rokade-engine`."""

    def __init__(self, old: Path | None, new: Path | None) -> None:
        self._old, self._new = old, new

    @cached_property
    def old(self) -> Path:
        return _checked(self._old or _build(release_tree(), CACHE / f"{RELEASE}-target"))

    @cached_property
    def new(self) -> Path:
        return _checked(self._new or _build(ROOT, TARGET))


def release_tree() -> Path:
    """The release's sources, from this repository's history."""
    tree = CACHE / RELEASE
    if not tree.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        unpacked = Path(tempfile.mkdtemp(dir=CACHE))
        subprocess.run(["tar", "-x"], input=archive, cwd=unpacked, check=True)
        unpacked.rename(tree)
    return tree


def _build(tree: Path, target: Path) -> Path:
    cargo = ["cargo", "build", "--release", "--locked", "-p", "rokade", "--target-dir", str(target)]
    subprocess.run(cargo, cwd=tree, check=True)
    return target / "release"


def _checked(folder: Path) -> Path:
    for name in "rokade", "rokade-engine":
        if not (folder / name).is_file():
            raise Broken(f"{folder} has no {name}")
    return folder.resolve()
