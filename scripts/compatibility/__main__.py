"""The command line: runs the parts that were asked for, and sums them up."""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from . import api, games, interface, later, mixed, stored
from .builds import RELEASE, Builds
from .compare import Broken, Findings

PARTS: dict[str, Callable[[Builds, Path, Findings], None]] = {
    "games": games.check,
    "mixed": mixed.check,
    "later": later.check,
    "stored": stored.check,
    "interface": interface.check,
    "api": api.check,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="check-compatibility",
        description=f"Builds the release {RELEASE} beside this tree, and compares the two.",
        epilog="parts:\n" + "\n".join(f"  {name:11}{it.__doc__}" for name, it in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="what to check [default: all]")
    for flag, whose in ("--old", "the release's"), ("--new", "this tree's"):
        meaning = f"take {whose} rokade and rokade-engine from here, and do not build them"
        parser.add_argument(flag, type=Path, metavar="DIR", help=meaning)
    args = parser.parse_args()
    for name in set(args.parts) - set(PARTS):
        parser.error(f"{name} is not a part; there are {', '.join(PARTS)}")
    return args


def main() -> int:
    args = arguments()
    # Ends the servers and workers on the way out, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    builds, failed = Builds(args.old, args.new), []
    for name in args.parts or PARTS:
        findings, started = Findings(), time.monotonic()
        with tempfile.TemporaryDirectory(prefix="rokade-") as scratch:
            try:
                PARTS[name](builds, Path(scratch), findings)
            except (Broken, OSError, subprocess.SubprocessError) as error:
                findings.fail("the check could not go on", [str(error)])
        outcome = f"FAILED {findings.failures} of" if findings.failures else "passed"
        seconds = time.monotonic() - started
        print(f"{name}: {outcome} {findings.checks} checks in {seconds:.0f} s", flush=True)
        if findings.failures:
            failed.append(name)
    if failed:
        print(f"Not compatible with {RELEASE}: {', '.join(failed)}")
    return 1 if failed else 0


sys.exit(main())
