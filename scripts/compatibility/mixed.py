"""Clusters whose coordinator, worker and client are of different builds."""

import itertools
import subprocess
from pathlib import Path

from . import runs
from .builds import Builds
from .compare import Broken, Findings
from .machine import Machine, wait_until

PAIRS, NODES = 6, 100
# What a client does besides starting runs. Run 2 is the match, and run 4 the tune.
COMMANDS = [
    "replay 2 0",
    "extend 2 --pairs 1",
    "rerun 2 --seed 9",
    "verify 4 --max-pairs 2",
    "params save rooks default --set material.rook.eg=600",
    "params promote rooks",
    "params diff default tuned",
    "params history",
    "prune 1",
    "delete 3",
    "runs",
]


def check(builds: Builds, scratch: Path, findings: Findings) -> None:
    """Every mix of old and new coordinator, worker and client gives the release's results."""
    lines = runs.kinds(builds.old, PAIRS, NODES)
    folders = {"old": builds.old, "new": builds.new}
    expected = _answers([builds.old] * 3, scratch / "old", lines)
    for mix in list(itertools.product(folders, repeat=3))[1:]:
        what = "{} coordinator, {} worker, {} client".format(*mix)
        try:
            answers = _answers([folders[it] for it in mix], scratch / "-".join(mix), lines)
        except Broken as error:
            findings.fail(what, [str(error)])
        else:
            findings.compare(what, expected, answers)


def _answers(builds: list[Path], folder: Path, lines: dict[str, str]) -> dict[str, object]:
    roles = zip(builds, ("coordinator", "worker", "client"), strict=True)
    coordinator, worker, client = (Machine(build, folder / role) for build, role in roles)
    answers: dict[str, object] = {}
    with coordinator.serving() as url:
        worker.join(url, coordinator, "worker")
        client.join(url, coordinator, "admin")
        with worker.working() as process:
            _wait_for_worker(client, process)
            for kind, line in lines.items():
                answers[kind] = runs.outcome(client, client.json(line)["id"])
            for line in COMMANDS:
                answers[line] = runs.timeless(client.json(line))
        # With the worker gone, the run cannot get ahead of these.
        for line in f"{lines['match']} --detach", "pause latest", "resume latest --detach":
            answers[line] = runs.timeless(client.json(line))
        answers["stop"] = runs.timeless(client.json("stop latest"))
    return answers


def _wait_for_worker(client: Machine, worker: subprocess.Popen[bytes]) -> None:
    wait_until("the worker is connected", lambda: bool(client.json("workers")), worker)
