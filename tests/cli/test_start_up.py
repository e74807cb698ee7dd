"""`status` and `damage` are typed all evening, so they import only what they use."""

import re

import pytest

NEVER = """
    cli.commands.confirm_prompt cli.commands.log cli.formats cli.play cli.web cli.presentation.chronicle
    cli.presentation.consequences cli.presentation.errors cli.presentation.json_rows click pydantic rich
"""


@pytest.mark.parametrize(
    ("line", "also_unused"),
    [
        ("status", {"cli.presentation.words.entries", "projections.requests", "pydantic_core"}),
        ("damage Mira 1", {"cli.presentation.status"}),
    ],
)
def test_an_everyday_command_imports_nothing_that_only_others_need(gm, monkeypatch, line, also_unused):
    gm("new T --rules e5e\njoin Mira --hd 5d8 --con 12 --hp 30\nplace safe")
    monkeypatch.setenv("PYTHONVERBOSE", "1")
    result = gm.process(*line.split())
    imported = set(re.findall(r"^import '([\w.]+)'", result.stderr, re.MULTILINE))
    assert result.returncode == 0 and "cli.commands.dispatch" in imported
    assert not imported & {*NEVER.split(), *also_unused}
