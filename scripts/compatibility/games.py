"""Each build plays the same runs by itself."""

import shutil
import subprocess
from pathlib import Path

from . import runs
from .builds import Builds
from .compare import Findings
from .machine import PATIENCE, Machine

PAIRS, NODES = 9, 150


def check(builds: Builds, scratch: Path, findings: Findings) -> None:
    """The same seeds and spec files give the same games, and the fingerprint is the same."""
    lines = runs.kinds(builds.old, PAIRS, NODES)
    old, new = Machine(builds.old, scratch / "old"), Machine(builds.new, scratch / "new")
    findings.compare("the same seed", _play(old, lines), _play(new, lines))
    fingerprints = ({"fingerprint": it.json("show 1")["build"]["fingerprint"]} for it in (old, new))
    findings.compare("the build", *fingerprints)

    # A tune with the release's default constants, which its spec file pins.
    old.json(f"{runs.TUNE} --pairs {PAIRS} --nodes {NODES} --seed 7 --cores 1")
    files = {}
    shutil.copy(builds.old / "rokade-engine", scratch)
    for run in reversed(old.json("runs")):
        file = scratch / f"{run['id']}.toml"
        file.write_text(old.text(f"spec {run['id']}"))
        files[f"{run['kind']} {run['id']}"] = f"submit ../{file.name}"
    old, new = Machine(builds.old, scratch / "old-2"), Machine(builds.new, scratch / "new-2")
    findings.compare("the release's spec file", _play(old, files), _play(new, files))
    findings.compare("rokade-engine", _engine(old), _engine(new))


def _play(machine: Machine, lines: dict[str, str]) -> dict[str, object]:
    return {
        kind: runs.outcome(machine, machine.json(f"{line} --cores 1")["id"])
        for kind, line in lines.items()
    }


def _engine(machine: Machine) -> dict[str, object]:
    """How the build's own UCI engine searches, and the options that it offers."""
    line = runs.kinds(machine.build, PAIRS, NODES)["uci"]
    played = runs.games(machine, machine.json(f"{line} --cores 1")["id"])
    engine = machine.build / "rokade-engine"
    said = subprocess.check_output([engine], input="uci\nquit\n", text=True, timeout=PATIENCE)
    options = (it.partition(" type ") for it in said.splitlines() if it.startswith("option "))
    return {
        "moves": [game["moves"] for game in played],
        "options": {name: definition for name, _, definition in options},
    }
