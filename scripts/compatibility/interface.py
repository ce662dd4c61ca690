"""Runs the tests in `tests/tests/e2e/released/` on both builds."""

import os
import re
import subprocess
from pathlib import Path

from .builds import ROOT, Builds
from .compare import Findings, differences

RECORDED = ROOT / "tests/fixtures/released"


def check(builds: Builds, scratch: Path, findings: Findings) -> None:
    """Every command, flag, default, variable, status, JSON field, metric and route is there."""
    # Recording the release anew shows that nobody has trimmed the lists to make a test pass.
    findings.expect_none("recording the release", _test(builds.old, ROKADE_RECORD=str(scratch)))
    for name in sorted({file.name for it in (scratch, RECORDED) for file in it.iterdir()}):
        fresh, kept = ((it / name).read_text().splitlines() for it in (scratch, RECORDED))
        findings.expect_none(f"{name} is the release's list", list(differences(fresh, kept))[:8])
    findings.expect_none("this tree against the lists", _test(builds.new))


def _test(build: Path, **variables: str) -> list[str]:
    """What the tests said, unless they ran and passed."""
    ended = subprocess.run(
        ["cargo", "test", "--quiet", "--workspace", "--test", "e2e", "released::"],
        cwd=ROOT,
        env=os.environ | variables | {"ROKADE_TEST_BINARIES": str(build)},
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if ended.returncode == 0 and re.search(r"ok\. [1-9]\d* passed", ended.stdout):
        return []
    return ended.stdout.splitlines() or ["the tests did not build"]
