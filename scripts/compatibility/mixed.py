"""Clusters whose coordinator, worker and client are of different builds."""

import itertools
import shlex
import subprocess
from pathlib import Path

from . import runs
from .builds import Builds
from .compare import Broken, Findings
from .machine import Machine, wait_until

PAIRS, NODES = 6, 100
# What a client does besides starting runs. Run 2 is the match, and run 4 the tune.
COMMANDS = [
    "extend 2 --pairs 1",
    "rerun 2 --seed 9",
    "verify 4 --max-pairs 2",
    "params save rooks strong --set material.rook.eg=600",
    "params promote rooks",
    "params diff strong tuned",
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
    engine = shlex.quote(f"uci:{builds.old / 'rokade-engine'}")
    players = f"--dev {engine} --base {engine} --set tempo.mg=0"
    external = {"external": f"match {players} --nodes {NODES} --pairs 2 --seed 1"}
    for mix in list(itertools.product(folders, repeat=3))[1:]:
        what = "{} coordinator, {} worker, {} client".format(*mix)
        builds_of_mix, folder = [folders[it] for it in mix], scratch / "-".join(mix)
        try:
            if mix[:2] == ("new", "old"):
                # That worker has another engine than the coordinator's new runs need.
                wanted = _answers([builds.old] * 3, folder / "old", external)
                answers = _answers(builds_of_mix, folder, external)
            else:
                wanted, answers = expected, _answers(builds_of_mix, folder, lines)
        except Broken as error:
            findings.fail(what, [str(error)])
        else:
            findings.compare(what, wanted, answers)


def _answers(builds: list[Path], folder: Path, lines: dict[str, str]) -> dict[str, object]:
    roles = zip(builds, ("coordinator", "worker", "client"), strict=True)
    coordinator, worker, client = (Machine(build, folder / role) for build, role in roles)
    answers: dict[str, object] = {}
    with coordinator.serving() as url:
        worker.join(url, coordinator, "worker")
        client.join(url, coordinator, "admin")
        runs.save_sets(client)
        with worker.working() as process:
            _wait_for_worker(client, process)
            for kind, line in lines.items():
                answers[kind] = runs.outcome(client, client.json(line)["id"])
            if "match" not in lines:
                return answers
            # The release cannot play as a later build does.
            is_later = builds[0] != builds[2] and "v0.1" in client.text("params sets")
            player = Machine(builds[0], folder / "player") if is_later else client
            player.join(url, coordinator, "admin")
            answers["replay"] = player.json("replay 2 0")
            for line in COMMANDS:
                answers[line] = runs.timeless(client.json(line))
        # With the worker gone, the run cannot get ahead of these.
        for line in f"{lines['match']} --detach", "pause latest", "resume latest --detach":
            answers[line] = runs.timeless(client.json(line))
        answers["stop"] = runs.timeless(client.json("stop latest"))
    return answers


def _wait_for_worker(client: Machine, worker: subprocess.Popen[bytes]) -> None:
    wait_until("the worker is connected", lambda: bool(client.json("workers")), worker)
