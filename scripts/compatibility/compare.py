"""Holds what this tree says against what the release says."""

import difflib
from collections.abc import Iterator, Mapping

SHOWN_DIFFERENCES = 8


class Broken(Exception):
    """A step failed, so what depends on it cannot be checked."""


class Findings:
    """Counts the checks of one part, and prints those that fail."""

    def __init__(self) -> None:
        self.checks = self.failures = 0

    def fail(self, what: str, causes: list[str]) -> None:
        self.checks += 1
        self.failures += 1
        print(f"FAILED {what}", *causes, sep="\n    ", flush=True)

    def expect_none(self, what: str, faults: list[str]) -> None:
        if faults:
            self.fail(what, faults)
        else:
            self.checks += 1

    def compare(self, what: str, old: Mapping[str, object], new: Mapping[str, object]) -> None:
        """Each answer must be the release's, but for added fields."""
        for name, answer in old.items():
            found = list(differences(answer, new[name])) if name in new else ["it is missing"]
            if (more := len(found) - SHOWN_DIFFERENCES) > 0:
                found[SHOWN_DIFFERENCES:] = [f"and {more} more"]
            self.expect_none(f"{what}: {name}", found)


def differences(old: object, new: object, place: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{place or 'it'} had {len(old)} items, and has {len(new)}"
        for at, (was, now) in enumerate(zip(old, new, strict=False)):
            yield from differences(was, now, f"{place}[{at}]")
    elif type(old) is not type(new) or old != new:
        yield f"{place or 'it'} was {old!r:.100}, and is {new!r:.100}"


def note_text(what: str, old: str, new: str) -> None:
    """Text for people may change, so a difference is only shown."""
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm="")
    if changed := [line for line in list(lines)[2:] if not line.startswith("@@")]:
        print(f"note: the text of `{what}` differs", *changed, sep="\n    ", flush=True)
