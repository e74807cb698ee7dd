import pytest

from projections.snapshots import checkpoints
from tests.properties.comparison import Duel
from tests.properties.histories import Author


@pytest.fixture(autouse=True)
def many_checkpoints(monkeypatch):
    """So that short histories cross them too."""
    monkeypatch.setattr(checkpoints, "SPACING", 4)


@pytest.fixture(autouse=True)
def short_run_up(monkeypatch):
    """So that a single hit counts as a long fight, through which a correction does not read back."""
    monkeypatch.setattr("projections.story.start_point._RUN_UP", 1)


@pytest.fixture(params=range(12))
def author(request):
    return Author(request.param + 5000, themes=("road", "magic") * (request.param % 2))


@pytest.fixture
def lines(gm, author):
    """Yields lines for the test to record or not, with backdating and corrections among them."""

    def invented(count=40):
        first, *joins = author.opening()
        match = Duel(gm, first)
        for line in joins:
            match.play(line)
        for _ in range(count):
            line = author.line(match.ledger)
            yield line, lambda line=line: match.play(line)

    return invented


@pytest.fixture
def history(lines):
    for _line, record in lines(50):
        record()
