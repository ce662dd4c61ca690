"""Runs one build's `rokade` in a folder of its own."""

import json
import os
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .compare import Broken

# In seconds. Only a hang takes this long.
PATIENCE = 180


class Machine:
    """A working folder with a data folder in it, and none of the caller's settings."""

    def __init__(self, build: Path, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.build, self.folder = build, folder
        self.env = {key: it for key, it in os.environ.items() if not key.startswith("ROKADE_")}
        self.env["ROKADE_DATA"] = str(folder / "data")

    def text(self, line: str) -> str:
        """The output of a command that must succeed."""
        ended = subprocess.run(
            self._words(line),
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        if ended.returncode != 0:
            raise Broken(f"{self.build}/rokade {line}: status {ended.returncode}\n{ended.stderr}")
        return ended.stdout

    def json(self, line: str) -> Any:
        output = self.text(f"{line} --json")
        try:
            return json.loads(output)
        except ValueError as error:
            raise Broken(f"{self.build}/rokade {line} --json: {error}") from error

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Runs a coordinator on loopback, and gives its address."""
        with self._running("serve --json --listen 127.0.0.1:0 --lease-timeout 1h") as serve:
            banner = self.folder / "serve.out"
            wait_until("`serve` listens", lambda: banner.read_text().endswith("}\n"), serve)
            yield json.loads(banner.read_text())["url"]

    @contextmanager
    def working(self) -> Iterator[subprocess.Popen[bytes]]:
        """Runs a worker for the coordinator that `join` named."""
        with self._running("worker --name lab --cores 1 --allow-external") as worker:
            yield worker

    def join(self, url: str, coordinator: "Machine", role: str) -> None:
        """Sends later commands to another machine's coordinator."""
        token = (coordinator.folder / "data" / f"{role}.token").read_text().strip()
        self.env |= {"ROKADE_SERVER": url, "ROKADE_TOKEN": token}

    @contextmanager
    def _running(self, line: str) -> Iterator[subprocess.Popen[bytes]]:
        out, log = (self.folder / f"{line.split()[0]}.{ending}" for ending in ("out", "log"))
        with out.open("w") as stdout, log.open("w") as stderr:
            process = subprocess.Popen(
                self._words(line), cwd=self.folder, env=self.env, stdout=stdout, stderr=stderr
            )
        try:
            yield process
        except (Broken, subprocess.SubprocessError) as error:
            ending = "\n".join(log.read_text().splitlines()[-10:])
            raise Broken(f"{error}\nThe log of {self.build}/rokade {line}:\n{ending}") from error
        finally:
            process.send_signal(signal.SIGCONT)
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()

    def _words(self, line: str) -> list[str]:
        return [str(self.build / "rokade"), *shlex.split(line)]


def wait_until(what: str, reached: Callable[[], bool], process: subprocess.Popen[bytes]) -> None:
    """Gives up at once if the process that is to bring it about has ended."""
    deadline = time.monotonic() + PATIENCE
    while not reached():
        if process.poll() is not None or time.monotonic() > deadline:
            raise Broken(f"gave up waiting until {what}")
        time.sleep(0.02)
