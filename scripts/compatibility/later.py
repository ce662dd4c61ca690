"""Kinds of run that the release does not know."""

from pathlib import Path

from . import runs
from .builds import Builds
from .compare import Findings
from .machine import Machine

GAMES = "--nodes 100 --max-pairs 4 --seed 1 --cores 1"
LINES = [
    "batch --change material.pawn.mg=90 material.rook.mg=500",
    "race --sweep material.pawn.mg=50,90,130 --round-pairs 3",
    "sprt --share --set material.pawn.mg=90",
]


def check(builds: Builds, scratch: Path, findings: Findings) -> None:
    """The release's client lists batches, races and shared tests, and reads their games."""
    coordinator = Machine(builds.new, scratch / "coordinator")
    old, new = Machine(builds.old, scratch / "old"), Machine(builds.new, scratch / "new")
    with coordinator.serving() as url:
        for client in old, new:
            client.join(url, coordinator, "admin")
        for line in LINES:
            new.json(f"{line} {GAMES}")
        findings.compare("the release's client", _seen(new), _seen(old))


def _seen(client: Machine) -> dict[str, object]:
    ids = [run["id"] for run in client.json("runs")]
    client.text("runs")
    seen: dict[str, object] = {"runs": ids}
    for run in ids:
        client.text(f"show {run}")
        shown = client.json(f"show {run}")
        seen[f"show {run}"] = [shown[field] for field in ("state", "verdict", "pairs", "penta")]
        seen[f"pgn {run}"] = [game["moves"] for game in runs.games(client, run)]
    return seen
