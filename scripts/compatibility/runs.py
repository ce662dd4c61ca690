"""A run of each kind, and what of a run must come out the same wherever it is played."""

import re
import shlex
from pathlib import Path

from .compare import Broken
from .machine import Machine

# These tell when and by whom something was done.
CIRCUMSTANCES = {"created_at", "ended_at", "promoted_at", "saved_at", "activity", "user"}
# These tell which build took a run. A later one has more parameters, and so other digests of them.
BUILD = {"fingerprint", "parameters_sha256"}
TUNE = "tune --dev strong --params 'material.knight.*' 'material.rook.*' --lag 4"


def save_sets(machine: Machine) -> None:
    """Saves `strong` and `weak`, which play alike on every build although the defaults do not."""
    built_in = {it["name"] for it in machine.json("params sets")}
    machine.text(f"params save strong {'v0.1' if 'v0.1' in built_in else 'default'}")
    machine.text("params save weak strong --set material.queen.mg=300 --set material.rook.mg=170")


def kinds(engines: Path, pairs: int, nodes: int) -> dict[str, str]:
    """The command for each kind. The UCI player is the `rokade-engine` in `engines`."""
    close = "--base strong --set material.knight.mg=200"
    field = "--player strong --player weak --player hasty=strong --for hasty:nodes=50"
    engine = shlex.quote(f"uci:{engines / 'rokade-engine'}")
    # The default constants differ between releases, so this tune brings its own.
    constants = shlex.quote(str(Path(__file__).with_name("tune.csv")))
    tune = f"tune --dev strong --spsa-file {constants} --average --lag 4"
    lines = {
        "sprt": f"sprt --dev strong --base weak --bounds 0,{1000 // pairs}",
        "match": f"match {close} --pairs {pairs}",
        "tournament": f"tournament {field} --pairs {pairs // 3}",
        "tune": f"{tune} --pairs {pairs} --save tuned --verify --max-pairs 4",
        "datagen": f"datagen --dev strong --games {2 * pairs}",
        "uci": f"match --dev {engine} {close} --pairs {pairs}",
    }
    return {
        kind: f"{line} --nodes {nodes} --seed {seed}"
        for seed, (kind, line) in enumerate(lines.items(), 1)
    }


def outcome(machine: Machine, run: int) -> dict[str, object]:
    """A run's result and games, with those of its verification."""
    shown = machine.json(f"show {run}")
    played = games(machine, run)
    if not played:
        raise Broken(f"run {run} has no games to compare")
    verification = shown.get("verification_id")
    return {
        "show": timeless(shown),
        "games": played,
        "verification": verification and outcome(machine, verification),
    }


def games(machine: Machine, run: int) -> list[dict[str, object]]:
    """Each game's tags, and its moves with their scores and depths but not their times."""
    untimed = (re.sub(r"\s[\d.]+s(?=[,}])", "", pgn) for pgn in machine.json(f"pgn {run}"))
    return [parse_game(re.sub(r'(?m)^\[Date ".*\n', "", pgn)) for pgn in untimed]


def parse_game(pgn: str) -> dict[str, object]:
    tags, _, moves = pgn.partition("\n\n")
    # Release 0.1.0 counts a mate in moves, and later ones in plies.
    moves = re.sub(r"(?<=[+-]M)\d+", "", moves)
    return {"tags": dict(re.findall(r'(?m)^\[(\w+) "(.*)"\]$', tags)), "moves": moves.split()}


def timeless(answer: object) -> object:
    """An answer without its circumstances, among which is the build that took a run."""
    if isinstance(answer, dict):
        left_out = CIRCUMSTANCES | BUILD | ({"version"} if "fingerprint" in answer else set())
        # A set is known by its name or its version.
        left_out |= {"sha256"} if answer.keys() & {"saved_at", "promoted_at"} else set()
        return {key: timeless(it) for key, it in answer.items() if key not in left_out}
    return [timeless(it) for it in answer] if isinstance(answer, list) else answer
