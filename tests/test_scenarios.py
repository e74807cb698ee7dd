"""Plays fixtures/scenarios. `## title` starts a scenario; `## title < other` first plays the other's commands."""

import re
from pathlib import Path

import pytest

from tests.scenario import play

FOLDER = Path(__file__).parent.parent / "fixtures" / "scenarios"


def scenarios():
    for path in sorted(FOLDER.glob("*.txt")):
        scripts = {}
        for section in re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            heading, *lines = section.splitlines()
            title, _, base = heading.partition(" < ")
            opening = [line for line in scripts[base] if not line.startswith(("=", "!", ">"))] if base else []
            scripts[title] = opening + lines
            yield pytest.param("\n".join(scripts[title]), id=f"{path.stem}: {title}")


@pytest.mark.parametrize("script", list(scenarios()))
def test_scenario(gm, script):
    play(gm, script)
