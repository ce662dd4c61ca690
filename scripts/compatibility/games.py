"""Each build plays the same runs by itself."""

import re
import shutil
import subprocess
from pathlib import Path

from . import runs
from .builds import Builds
from .compare import Findings
from .machine import PATIENCE, Machine

PAIRS, NODES = 9, 150


def check(builds: Builds, scratch: Path, findings: Findings) -> None:
    """The same seeds and spec files give the same games, with the release's parameters."""
    lines = runs.kinds(builds.old, PAIRS, NODES)
    old, new = Machine(builds.old, scratch / "old"), Machine(builds.new, scratch / "new")
    runs.save_sets(old)
    runs.save_sets(new)
    findings.compare("the same seed", _play(old, lines), _play(new, lines))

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
    """How the build's own UCI engine searches as `strong`, and the ranges of its options."""
    runs.save_sets(machine)
    values = machine.json("params show strong")
    line = runs.kinds(machine.build, PAIRS, NODES)["uci"].replace(
        "--set material.knight.mg=200", ""
    )
    line += "".join(f" --set {name}={value}" for name, value in values.items())
    played = runs.games(machine, machine.json(f"{line} --cores 1")["id"])
    engine = machine.build / "rokade-engine"
    said = subprocess.check_output([engine], input="uci\nquit\n", text=True, timeout=PATIENCE)
    options = (it.partition(" type ") for it in said.splitlines() if it.startswith("option "))
    return {
        "moves": [game["moves"] for game in played],
        "options": {
            name: re.sub(r"default -?\d+ min", "min", it) if name.split()[-1] in values else it
            for name, _, it in options
        },
    }
