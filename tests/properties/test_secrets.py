"""A word that is secret today reaches the players by no query, page or export, at any entry of the ledger."""

import random
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

import pytest

from cli.formats.exports import exporters, write_export
from cli.web.access.key_gate import LINK
from cli.web.app import player_app
from cli.web.database import PageDatabase
from cli.web.open_campaign import OpenCampaign
from ledger import events
from ledger.errors import BadInput
from projections.log import Filter
from projections.queries.statement import StatementRange
from projections.queries.why import QUESTIONS as VALUES
from projections.reading import Reading
from tests.properties.planted_secrets import MARK, PARTY, ROUTES, planted_ledger
from tests.served import client_of

pytestmark = pytest.mark.slow

ALL = Filter(everything=True)
REFERENCES = [MARK[:-1], "wolves", "fight", "scene", "last session", "rest", "last night", "day 1"]


def last_of(kind, reading):
    return list(reading.selected(Filter(kinds=(kind,))))[-1:]


# For each method of a reading, the arguments to ask it with.
QUESTIONS = {
    "position": lambda reading: [(), ("#4",)],
    "types_that_matter": lambda reading: [(number,) for number in range(1, reading.entries() + 1)],
    **{name: lambda reading: [()] for name in ["info", "start", "now", "entries", "head_hash", "problem_count"]},
    **{name: lambda reading: [()] for name in ["has_secrets", "status", "replay", "rules", "audit", "plan"]},
    **{name: lambda reading: [()] for name in ["spells_cast", "curves", "sessions", "places", "scenes", "story"]},
    "latest_scenes": lambda reading: [(10,)],
    "statement": lambda reading: [(StatementRange(opened=tuple(range(1, reading.entries(), 5)), undone=True),)],
    "issues": lambda reading: [(range(reading.entries() + 1),)],
    "accepting_gaps": lambda reading: [()],
    "latest_corrections": lambda reading: [(50,)],
    "recorded_by": lambda reading: [("today",)],
    **{name: lambda reading: [(words,) for words in REFERENCES] for name in ["episode", "last_recorded"]},
    "session": lambda reading: [(), *((session.number,) for session in reading.sessions())],
    "played_on": lambda reading: [(session,) for session in reading.sessions()],
    **{name: lambda reading: [(ALL,)] for name in ["log", "selected", "chronicle", "revisions"]},
    **{name: lambda reading: [(n + 1,) for n in range(reading.entries())] for name in ["entry", "show"]},
    "diff": lambda reading: [(number,) for number in range(1, reading.entries(), 9)],
    "archive": lambda reading: [(ALL,), (Filter(who="Mira"),)],
    "time": lambda reading: [("-1h",)],
    "keys": lambda reading: [("Mira",), ("Nobody",), (MARK[:-1],)],
    "why": lambda reading: [(who, value) for who in PARTY for value in sorted(set(VALUES.values()))],
    "reconcile": lambda reading: [(item.number,) for item in last_of("claim", reading)],
    "compare": lambda reading: [("5e-2014",), ("", ["none"])],
    "stats": lambda reading: [(), *((session.number,) for session in reading.sessions())],
    "recap": lambda reading: [item[:2] for item in last_of("session", reading)],
    "latest": lambda reading: [(500,)],
    "provenance": lambda reading: [(1, 500)],
}
GIVE_ANOTHER_READING = {"of", "read", "seen", "at_end_of", "before", "after"}
GIVE_ONLY_POSITIONS = {"splits"}


@pytest.fixture(params=ROUTES)
def rng(request):
    seeded = random.Random(request.param)
    seeded.route = request.param
    return seeded


@pytest.fixture
def ledger(rng):
    return planted_ledger(rng, rng.route)


@pytest.fixture
def campaign(ledger, tmp_path):
    return ledger.campaign(tmp_path / "T.campaign")


def some_entries(rng, ledger):
    return [*rng.sample(range(4, len(ledger.entries)), 2), len(ledger.entries)]


def answers(reading, questions):
    for name in questions:
        for arguments in QUESTIONS[name](reading):
            try:
                answer = getattr(reading, name)(*arguments)
                yield name, repr(list(answer) if isinstance(answer, Iterator) else answer)
            except BadInput as error:
                yield name, f"{error} {error.data}"


def leaks(texts):
    return [(where, text[max(at - 150, 0) : at + 30]) for where, text in texts if (at := text.lower().find(MARK)) >= 0]


def whole_history(known):
    """Addresses of History that between them unfold every line."""
    for first in range(1, known + 1, 30):
        opened = ",".join(map(str, range(first, min(first + 30, known + 1))))
        yield from (f"/history?known={known}&undone=1&open={opened}&value={value}" for value in ("hp", "slots"))


def exported(reading, extension, wanted=ALL):
    write_export(reading, extension, file := BytesIO(), wanted)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as book:
        return str([book.read(name) for name in book.namelist()])
    return file.getvalue().decode()


def test_every_question_is_asked_here():
    assert {
        name for name in vars(Reading) if not name.startswith("_")
    } == QUESTIONS.keys() | GIVE_ANOTHER_READING | GIVE_ONLY_POSITIONS


def test_the_party_and_the_log_hold_none_at_any_entry(ledger, campaign):
    for known_at in range(1, len(ledger.entries) + 1):
        reading = campaign.seen(known_at=known_at, players=True)
        assert reading.read(lambda snapshot: leaks(answers(snapshot, ["status", "log"]))) == [], known_at


def test_no_answer_holds_one(rng, ledger, campaign):
    for known_at in some_entries(rng, ledger):
        at = rng.choice([None, rng.randint(480, ledger.minute)]) if known_at < len(ledger.entries) else None
        reading = campaign.seen(at, known_at, players=True)
        assert reading.read(lambda snapshot: leaks(answers(snapshot, QUESTIONS))) == [], (at, known_at)
        assert reading.log(Filter(grep=MARK, everything=True)).rows == []


def test_no_export_holds_one(rng, ledger, campaign):
    for known_at in some_entries(rng, ledger):
        reading = campaign.seen(known_at=known_at, players=True)
        texts = [(each.extension, exported(reading, each.extension)) for each in exporters()]
        texts += [("story", exported(reading, ".md", Filter()))]
        assert leaks(texts) == [], known_at
    assert all("wolves" in text for _, text in texts)


def test_no_page_holds_one(rng, ledger, campaign):
    client = client_of(campaign, players=True)
    paths = ["/", "/rules", "/panel/earlier", "/history?find=wolves"]
    for known in some_entries(rng, ledger):
        paths += [f"/panel/charts?known={known}&zoom=all", f"/panel/party?known={known}", *whole_history(known)]
        paths += [f"/panel/entry/{number}?known={known}" for number in rng.sample(range(1, known + 1), 4)]
        paths += [f"/panel/why?who={who}&value={value}&known={known}" for who in PARTY for value in ("hp", "rest")]
    pages = [(path, client.get(path)) for path in paths]
    assert {page.status_code for _, page in pages} == {200}
    assert leaks((path, page.text) for path, page in pages) == []


def test_no_players_own_page_or_reply_holds_one(ledger, campaign):
    game, answers = OpenCampaign(campaign, PageDatabase()), []
    client = player_app(game).test_client()
    for each in campaign.seen(players=True).status().characters.values():
        client.environ_base[LINK] = game.database.link(game.place, "own", each.key, "Anna")
        forms = [{"command": "use", "name": name} for name in each.abilities]
        forms += [{"command": "end", "name": name} for name in each.effects]
        forms += [{"command": "effect", "name": name} for name in ("rage", "aid", "death-ward")]
        forms += [{"command": "damage", "amount": 3, "type": "fire"}, {"command": "heal", "amount": 9}]
        forms += [{"command": "spend", "dice": 1}, {"command": "save", "result": 1}, {"command": "claim", "hp": 1}]
        forms += [{"command": "damage", "amount": 500}]
        for form in forms:
            answers.append((form, client.post("/own", data=form | {"once": each.key})))
        answers += [(path, client.get(path)) for path in ("/", "/panel/own/claim", "/panel/own/effect")]
    assert {200} <= {answer.status_code for _, answer in answers} <= {200, 202, 400, 403, 409}
    assert leaks((asked, answer.text) for asked, answer in answers) == []


def test_the_gm_sees_them_all_and_each_entry_that_holds_one_is_marked(ledger, campaign):
    planted = str([entry.event for entry in ledger.entries])
    whole = exported(campaign.seen(), ".jsonl")
    assert [mark for mark in ledger.marks if mark in planted and mark not in whole] == []
    # These stay public, and lose only the secret name.
    partly = events.Sheet | events.Set | events.Claim
    rows = campaign.seen().log(ALL).rows
    holding = [row.event for row in rows if MARK in repr(row.event).lower()]
    assert len(holding) >= len(events.KINDS) - 5
    assert [event for event in holding if not event.secret and not isinstance(event, partly)] == []
