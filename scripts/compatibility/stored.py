"""A data folder that the release wrote, read and played on by both builds."""

import hashlib
import re
import shutil
import signal
import subprocess
import time
import tomllib
from pathlib import Path

from . import runs
from .builds import Builds
from .compare import Broken, Findings, note_text
from .machine import Machine, wait_until

PAIRS, NODES = 30, 200
PAIRS_BEFORE_PAUSE = 5
LISTS = ["runs --all", "workers --all", "params history", "token list"]


def check(builds: Builds, scratch: Path, findings: Findings) -> None:
    """A folder of the release, with paused runs of each kind, is read, replayed and resumed."""
    paused = _write(Machine(builds.old, scratch / "written"), scratch / "worker")
    for copy in "old", "new", "upgraded":
        shutil.copytree(scratch / "written/data", scratch / copy / "data")
    old, new = Machine(builds.old, scratch / "old"), Machine(builds.new, scratch / "new")
    ids = [run["id"] for run in old.json("runs --all")]

    findings.compare("reading", _read(old, ids), _read(new, ids))
    for line in LISTS + [f"show {run}" for run in ids]:
        note_text(line, old.text(line), new.text(line))
    replays = [f"replay {run} {pair} --allow-external" for run in ids for pair in (0, 3)]
    same = {line: {"same": True} for line in replays}
    findings.compare("replaying", same, {line: new.json(line) for line in replays})
    resumed = _resume(old, paused, cores=1)
    findings.compare("resuming", resumed, _resume(new, paused, cores=1))

    upgraded, client = (Machine(builds.new, scratch / it) for it in ("upgraded", "client"))
    worker = Machine(builds.old, scratch / "worker")
    with upgraded.serving() as url:
        worker.join(url, upgraded, "worker")
        client.join(url, upgraded, "admin")
        with worker.working():
            answers = _resume(client, paused, cores=0)
    findings.compare("the release's worker resuming", _by_anyone(resumed), _by_anyone(answers))


def _write(machine: Machine, worker_folder: Path) -> dict[str, int]:
    """Fills the data folder, and gives the numbers of the paused runs."""
    lines = runs.kinds(machine.build, PAIRS, NODES)
    lines["sprt"] += " --promote"
    short_tune = f"{runs.TUNE} --nodes {NODES} --pairs 6 --verify"
    worker, paused = Machine(machine.build, worker_folder), {}
    with machine.serving() as url:
        worker.join(url, machine, "worker")
        machine.text("token create ada")
        runs.save_sets(machine)
        machine.text("params promote weak")
        with worker.working() as process:
            extended = f"{short_tune} --max-pairs 4 --cores 0"
            finished = machine.json(f"{extended} --seed 11 --save extended")["id"]
            machine.text(f"extend {finished} --pairs 6 --cores 0")
            unfinished = machine.json(f"{extended} --seed 12")["id"]

            process.send_signal(signal.SIGSTOP)
            lines["verification"] = f"{short_tune} --max-pairs {PAIRS} --seed 13"
            lines["extended tune"] = f"extend {unfinished} --pairs {PAIRS}"
            for kind, line in lines.items():
                run = machine.json(f"{line} --detach")
                paused[kind] = run["id"]
                # The verification is the next run after its tune.
                watched = run["id"] + (kind == "verification")
                _advance(machine, process, watched, run["pairs"] + PAIRS_BEFORE_PAUSE)
                machine.text(f"pause {run['id']}")
                if (state := machine.json(f"show {watched}")["state"]) != "paused":
                    raise Broken(f"the {kind} is {state}, and should be paused")
    return paused


def _advance(machine: Machine, worker: subprocess.Popen[bytes], run: int, pairs: int) -> None:
    """Lets the worker play for moments only, so that the run cannot end before it is paused."""

    def reached() -> bool:
        worker.send_signal(signal.SIGCONT)
        time.sleep(0.04)
        worker.send_signal(signal.SIGSTOP)
        return any(it["id"] == run and it["pairs"] >= pairs for it in machine.json("runs"))

    wait_until(f"run {run} has {pairs} pairs", reached, worker)


def _read(machine: Machine, ids: list[int]) -> dict[str, object]:
    answers: dict[str, object] = {line: machine.json(line) for line in LISTS}
    # The other built-in sets belong to the build.
    sets = machine.json("params sets")
    answers["params sets"] = [it for it in sets if it["saved_at"] or it["name"] == "baseline"]
    for run in ids:
        machine.text(f"export {run} --format compact --out positions")
        compact = (machine.folder / "positions").read_bytes()
        games = re.split(r"(?m)^(?=\[Event )", machine.text(f"pgn {run}"))
        answers |= {
            f"show {run}": machine.json(f"show {run}"),
            f"spec {run}": tomllib.loads(machine.text(f"spec {run}")),
            f"pgn {run}": [runs.parse_game(it) for it in games],
            f"export {run}": machine.text(f"export {run}").splitlines(),
            f"export {run} --format compact": hashlib.sha256(compact).hexdigest(),
        }
    return answers


def _resume(machine: Machine, paused: dict[str, int], cores: int) -> dict[str, object]:
    answers: dict[str, object] = {}
    for kind, run in paused.items():
        if (state := machine.json(f"resume {run} --cores {cores}")["state"]) != "finished":
            raise Broken(f"{machine.build}/rokade left the {kind} {state}")
        answers[kind] = runs.outcome(machine, run)
    for line in "runs --all", "params history", "params show tuned", "params show extended":
        answers[line] = runs.timeless(machine.json(line))
    return answers


def _by_anyone(answers: dict[str, object]) -> dict[str, object]:
    """Only the moves of each run and of its verification, since the rest names the workers."""

    def moves(outcome: object) -> object:
        if not isinstance(outcome, dict) or "games" not in outcome:
            return None
        return [game["moves"] for game in outcome["games"]], moves(outcome["verification"])

    return {kind: moves(outcome) for kind, outcome in answers.items()}
