"""Runs each page's examples, in order, in a folder of its own.

A `console` block is commands after `$ `, each followed by what it prints, where `...` stands for anything.
A block after `<!-- file: NAME -->` is saved under that name. A `python` block is executed.
"""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(
    r"^(?:<!-- file: (?P<file>.+?) -->\n)?```(?P<kind>\w*)\n(?P<text>.*?)^```$", re.DOTALL | re.MULTILINE
)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE = [page for page in PAGES if re.search(r"^```(console|python)$", page.read_text(encoding="utf-8"), re.M)]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", RUNNABLE, ids=name_of)
def test_examples_print_what_the_page_says(page, gm):
    names = {}
    for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
        if block["file"]:
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
        elif block["kind"] == "python":
            exec(compile(block["text"], page.name, "exec"), names)
        elif block["kind"] == "console":
            for example in re.split(r"^\$ ", block["text"], flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                result = gm.attempt(command, "ru" if page.parent.name == "ru" else "en")
                if expected.strip():
                    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                    assert doctest.OutputChecker().check_output(expected, result.text, flags), (
                        f"$ {command}\n{result.text}"
                    )
                else:
                    assert result.status == 0, f"$ {command}\n{result.text}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [target for target, _ in targets if not target.exists()] == []
    assert [(target, anchor) for target, anchor in targets if anchor and anchor not in anchors_of(target)] == []


def anchors_of(page):
    """Its headings, as GitHub spells them in links."""
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_russian_guide_has_the_same_pages():
    english, russian = ({page.name for page in (ROOT / "docs" / path).glob("*.md")} for path in ("guide", "guide/ru"))
    assert english == russian
