"""Runs `cargo-semver-checks` on the released libraries.

It is given rustdoc's JSON. Left to make that itself, it would compile the dependencies anew for
each crate of each tree.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from .builds import CACHE, RELEASE, ROOT, Builds, release_tree
from .compare import Broken, Findings

CRATES = ["chess", "stats", "engine", "arena", "fit", "scheduler", "proto", "coordinator", "worker"]
# Protocol messages may gain fields.
ALLOWED = {("proto", "constructible_struct_adds_field")}
# It must be new enough for the toolchain's JSON.
TOOL, TOOL_VERSION = "cargo-semver-checks", "0.51.0"
# JSON is an unstable output of rustdoc. Setting the variable for cargo would rebuild dependencies.
RUSTDOC = """#!/bin/sh
RUSTC_BOOTSTRAP=1 exec rustdoc "$@" -Z unstable-options --output-format json --cap-lints allow \\
    --document-private-items --document-hidden-items
"""


def check(_: Builds, scratch: Path, findings: Findings) -> None:
    """The released crates' public items are still there, by cargo-semver-checks."""
    tool = _tool()
    compiler = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    old, new = CACHE / f"{RELEASE}-rustdoc-{compiler}", scratch / "rustdoc"
    if not old.exists():
        shutil.move(_document(release_tree(), scratch), old)
    shutil.move(_document(ROOT, scratch), new)
    for crate in CRATES:
        findings.expect_none(f"rokade-{crate}", _breaks(tool, crate, old, new))


def _tool() -> str:
    if found := shutil.which(TOOL):
        return found
    prefix = CACHE / f"{TOOL}-{TOOL_VERSION}"
    if not (prefix / "bin" / TOOL).exists():
        install = ["cargo", "install", "--locked", "--root", str(prefix), f"{TOOL}@{TOOL_VERSION}"]
        subprocess.run(install, check=True)
    return str(prefix / "bin" / TOOL)


def _document(tree: Path, scratch: Path) -> Path:
    """The folder with a tree's JSON. Both trees share the compiled dependencies."""
    target, rustdoc = CACHE / "rustdoc-target", scratch / "rustdoc.sh"
    rustdoc.write_text(RUSTDOC)
    rustdoc.chmod(0o755)
    env = os.environ | {"RUSTDOC": str(rustdoc), "CARGO_TARGET_DIR": str(target)}
    packages = [f"--package=rokade-{crate}" for crate in CRATES]
    # Cargo would take the other tree's crates of the same names for fresh.
    for command in ["clean", *packages], ["doc", "--lib", "--no-deps", *packages]:
        subprocess.run(["cargo", *command, "--quiet", "--locked"], cwd=tree, env=env, check=True)
    return target / "doc"


def _breaks(tool: str, crate: str, old: Path, new: Path) -> list[str]:
    file = f"rokade_{crate}.json"
    ended = subprocess.run(
        [tool, "semver-checks", "--color=never", "--release-type=minor"]
        + [f"--baseline-rustdoc={old / file}", f"--current-rustdoc={new / file}"],
        capture_output=True,
        text=True,
        check=False,
    )
    reports = re.findall(r"(?ms)^--- failure (\w+)(.*?)(?=^--- |\Z)", ended.stdout)
    if ended.returncode != 0 and not reports:
        # As when it is too old to read this toolchain's JSON.
        raise Broken(f"{tool} failed on rokade-{crate}:\n{ended.stderr}")
    return [lint + text.rstrip() for lint, text in reports if (crate, lint) not in ALLOWED]
