"""Forms and buttons stand for exactly the commands that they are derived from."""

import html
import random
import re
import secrets
from html.parser import HTMLParser
from pathlib import Path
from typing import Annotated, get_args
from urllib.parse import quote

import pytest
from msgspec.structs import asdict
from werkzeug.datastructures import MultiDict

from cli.lines import command_line, parse_line
from cli.parsing.command_lookup import every_command
from cli.parsing.invocation import Help
from cli.parsing.read_commands import Log
from cli.web.access.allowed_commands import is_offered
from cli.web.forms.button_commands import pack_commands, unpack_commands
from cli.web.forms.controls import WIDGETS
from cli.web.forms.request_form import requests_with_forms, values_of
from ledger.errors import BadInput, LedgerError, StorageError
from projections import requests
from projections.campaign import Campaign
from projections.command_fields import Field, Kind, fields_of
from projections.reading import Reading
from tests.served import client_of

FROZEN = Path(__file__).parents[3] / "fixtures" / "format-1" / "everything.campaign"
NAMES = ["Mira", "Bran, Jr.", "-Ива='2'"]
TEXTS = ["Rage", "a, b", "--secret", 'it\'s "<b>" #1', "x=1 & y"]
PARTY = """new T --rules zhmykh
join Mira --hd 5d8 --con 14 --hp 38
join "Bran, Jr." --hd 5d10 --con 16 --hp 49
join --hd 2d6+1d8 --con 10 --hp 20 -- "-Ива='2'"
ability party Rage --uses 9 --per long
afflict party wound
damage party 9
"""
SETTINGS = {
    "deathsave": "set party hp=1\ndamage party 1",
    "stabilize": "set party hp=1\ndamage party 1",
    "revive": "damage party 200",
    "save": "awake 3d",
    "spend": "rest short",
    "wake": "camp",
    "redo": "undo",
}


class Controls(HTMLParser):
    """What a browser would send of a form that nobody has touched."""

    def __init__(self, page):
        super().__init__()
        self.sent = MultiDict()
        self.feed(re.search(r'(?s)<form id="whole".*?</form>', page)[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and ("checked" in given or given["type"] not in ("checkbox", "radio")):
            self.sent.add(given["name"], given.get("value") or "")


class Site:
    def __init__(self):
        self.campaign = Campaign("T.campaign")
        self.client = client_of(self.campaign)

    def opened(self, path, query=None):
        return Controls(self.client.get(path, query_string=query).text).sent

    def post(self, path, values, **more):
        headers = {"X-Fragment": "1", "Idempotency-Key": secrets.token_hex(8)}
        return self.client.post(path, data=MultiDict([*MultiDict(values).items(True), *more.items()]), headers=headers)

    def recorded(self, values):
        """The event that a form records, with its preview confirmed if it has one; None if it is refused."""
        reply = self.post("/form", values)
        if found := ticket(reply):
            reply = self.post("/form", values, ticket=found)
        assert reply.status_code in (200, 400, 409)
        return self.last() if "reply recorded" in reply.text else None

    def last(self):
        today = self.campaign.seen()
        return today.entry(today.entries()).event


def ticket(reply):
    found = re.search(r'name="ticket" value="(\w+)"', reply.text)
    return found and found[1]


def buttons(reply):
    return [unpack_commands(html.unescape(each)) for each in re.findall(r'name="commands" value="([^"]*)"', reply.text)]


@pytest.fixture
def site(gm):
    gm(PARTY)
    return Site()


def value_for(field, chance):
    offered = [choice.value for choice in field.choices]
    offered += {"rests": ["short", "long"], "types": ["fire", "silver"], "rules": ["e5e"]}.get(field.among, [])
    some = chance.sample(NAMES, chance.randint(1, 3))
    match field.kind:
        case "characters":
            return chance.choice(["party", (chance.choice(NAMES),), tuple(name for name in NAMES if name in some)])
        case "character":
            return (some[0],)
        case "flag" | "switch":
            return chance.random() < 0.6
        case "amount" | "number":
            return chance.choice([chance.randint(1, 12), *(word for word in offered if word != "roll")])
        case "quantity":
            return chance.choice([0, 0.5, 2])
        case "duration":
            return chance.choice([30, 90, 8 * 60, 24 * 60])
        case "time":
            return chance.choice([8 * 60 + 5, 30 * 60])
        case "entry":
            return chance.randint(5, 8)
        case "list":
            return tuple(chance.sample(offered, chance.randint(0, min(2, len(offered)))))
        case "words":
            return tuple(str(chance.randint(3, 7)) for _ in range(chance.randint(1, 2)))
        case "values":
            return {name: chance.randint(0, 2) for name in chance.sample(offered, min(2, len(offered)))}
        case "watches":
            return dict.fromkeys(some, 45)
        case "pools":
            return {chance.choice([4, 8]): 3, 10: chance.randint(1, 2)}
    return chance.choice(offered or [*TEXTS, "Rage", "2"])


def random_request(kind, chance):
    fields = {name: field for name, field in fields_of(kind).items() if name not in ("by", "yes")}
    eagerness = chance.choice([0.1, 0.5, 0.9])
    wanted = (f for f in fields.values() if f.required or chance.random() < (0.1 if f.shared else eagerness))
    return kind(**{field.name: value_for(field, chance) for field in wanted})


def test_every_kind_of_field_has_a_widget():
    assert WIDGETS.keys() == set(get_args(Kind))


def test_every_recording_command_has_a_form_that_the_page_leads_to(site):
    recording = {name for name, kind in every_command().items() if issubclass(kind, requests.Request)}
    needs_file = {name for name in recording if not is_offered(every_command()[name])}
    # An amendment's form is that of the entry which it retypes.
    assert recording - needs_file - requests_with_forms().keys() == {"amend"}
    assert all("file" in {field.kind for field in fields_of(every_command()[name]).values()} for name in needs_file)
    pages = "".join(site.client.get(path).text for path in ("/", "/panel/menu", "/panel/entry/7"))
    by_button = {"undo", "redo"}
    assert {name for name in requests_with_forms() if f"/panel/form/{quote(name)}" not in pages} <= by_button


def test_a_new_field_gets_its_control_unasked(site, monkeypatch):
    class Sung(requests.Note):
        tune: Annotated[str, Field("name", "Tune", "What it is sung to.")] = ""

    monkeypatch.setitem(requests_with_forms(), "note", Sung)
    assert site.opened("/panel/form/note", {"tune": "a jig"})["tune"] == "a jig"


@pytest.mark.parametrize("command", requests_with_forms())
@pytest.mark.slow
def test_a_form_records_the_same_entry_as_its_command(gm, command):
    gm(PARTY + SETTINGS.get(command, ""))
    start, site, chance, recorded = Path("T.campaign").read_bytes(), Site(), random.Random(command), 0
    kind = requests_with_forms()[command]
    for _attempt in range(60):
        request = random_request(kind, chance)
        try:
            expected = site.campaign.preview(parse_line(command_line(request).replace(command, f"{command} -y", 1)))
        except LedgerError:
            expected = None
        sent = site.opened(f"/panel/form/{command}", values_of(request))
        assert site.recorded(sent) == (expected and expected.event), command_line(request)
        if expected:
            recorded += 1
            if recorded == 5:
                break
            Path("T.campaign").write_bytes(start)
    assert recorded


def test_an_amendments_form_left_as_it_opens_changes_nothing(gm):
    Path("T.campaign").write_bytes(FROZEN.read_bytes())
    site, amended = Site(), set()
    for number in range(2, site.campaign.seen().entries() + 1):
        before = site.campaign.seen().entry(number)
        has_form = "/panel/amend/" in site.client.get(f"/panel/entry/{number}").text
        if has_form and (amendment := site.recorded(site.opened(f"/panel/amend/{number}"))):
            amended.add(before.event.kind)
            assert asdict(before.event).items() <= asdict(amendment.fact).items(), number
    assert len(amended) > 20


def test_ticks_that_equal_todays_party_stay_those_names(gm, site):
    gm('wait 2h\nleave "Bran, Jr."\nleave -- "-Ива=\'2\'"')
    assert site.recorded({"command": "heal", "who": "Mira", "amount": "4", "at": "09:00"}).who == ("Mira",)
    assert len(site.recorded({"command": "heal", "who": "party", "amount": "4", "at": "09:00"}).who) == 3


@pytest.mark.parametrize("ticks", [[], ["party", "Mira"]])
def test_ticks_that_are_missing_or_at_odds_are_refused(site, ticks):
    reply = site.post("/form", {"command": "meal", "who": ticks})
    assert reply.status_code == 400 and "“Who”" in reply.text


def test_an_entry_is_undone_for_one_character_by_their_name(site):
    commands = re.search(r'value="([^"]*)" class="">Mira</button>', site.client.get("/panel/entry/7").text)[1]
    assert "undoes #7 for Mira" in re.sub(
        "<[^>]*>", "", site.post("/press", {"commands": html.unescape(commands)}).text
    )


def test_a_watch_given_at_dawn_joins_the_camps(gm, site):
    gm("camp --watch Mira=2h")
    sent = site.opened("/panel/form/wake")
    sent.setlist("watch", ["", "1h", ""])
    assert site.recorded(sent).watch == {"Mira": 120, "Bran, Jr.": 60}


def test_an_amendment_means_what_its_form_shows(gm, site):
    gm("wait 2h\ndamage party 3d4 --note ambush --secret\nundo 9 --only Mira")
    before, sent = site.campaign.seen().entry(9).event, site.opened("/panel/amend/9")
    assert sent.getlist("who") == NAMES[1:] and sent["amount"] == "3d4"
    sent.add("who", "Mira")
    sent["note"], sent["at"] = "", "09:00"
    del sent["secret"]
    preview = html.unescape(site.post("/form", sent).text)
    assert "day 1 10:00 → day 1 09:00" in preview and "The players now see it." in preview
    site.recorded(sent)
    after = site.campaign.seen().entry(9).event
    assert (set(after.who), after.note, after.secret, after.at) == (set(NAMES), "", False, 9 * 60)
    assert (after.amount, after.dice, after.rolls) == (before.amount, before.dice, before.rolls)


def test_a_form_opened_before_its_entry_became_secret_does_not_reveal_it(gm, site):
    sent = site.opened("/panel/amend/7")
    gm("amend 7 damage party 9 --secret")
    assert site.recorded(sent).fact.secret


def test_a_stale_preview_keeps_its_rolls(gm, site):
    sent = {"command": "temp", "who": "Mira", "amount": "40d100"}
    first = site.post("/form", sent, preview="yes")
    gm("note meanwhile")
    second = site.post("/form", sent, ticket=ticket(first))
    assert second.status_code == 409 and site.last().kind == "note"
    site.post("/form", sent, ticket=ticket(second))
    assert site.last().rolls in html.unescape(first.text)


def test_a_form_edited_after_its_preview_is_shown_again(site):
    first = site.post("/form", {"command": "damage", "who": "Mira", "amount": "5"}, preview="yes")
    second = site.post("/form", {"command": "damage", "who": "Mira", "amount": "6"}, ticket=ticket(first))
    assert "the form changed" in second.text and "damage 6" in second.text and site.last().amount == 9


@pytest.mark.parametrize(
    "commands",
    [
        [requests.Undo((range(5, 8), 9), ("Bran, Jr.",)), requests.Spend("Mira", ((8, 5), (8, None)), logged_at=5)],
        [requests.Amend(4, requests.Sheet("Mira", hd={8: 2}, resist=(), trance=False, note=""), reveal=True)],
        [requests.Rest("long", watch={"a=b, 'c'": 5}, food=0.5)],
        [Log(kinds=("rest",)), Help(), Help(requests.Rest)],
    ],
)
def test_a_button_carries_its_commands_whole(commands):
    assert unpack_commands(pack_commands(commands)) == commands
    with pytest.raises(BadInput):
        unpack_commands(pack_commands(commands) + " ")


def test_an_example_opens_its_form_with_only_what_is_real(site):
    reply = site.post("/line", {"line": "join Oda --con 12"})
    assert "“Hit dice”" in reply.text and "--hd" not in reply.text and buttons(reply) == []
    sent = Controls(site.client.get(html.unescape(re.search(r'href="(/panel/form/[^"]*)', reply.text)[1])).text).sent
    assert sent["name"] == "Oda" and not any(sent.getlist("hd") + sent.getlist("hp"))


def test_a_remedy_whose_amount_is_made_up_asks_for_it(gm, site):
    gm("set Mira hp=1\ndamage Mira 1\nstabilize Mira")
    reply = site.post("/line", {"line": "rest long Mira"})
    assert not any(isinstance(each[0], requests.Heal) for each in buttons(reply))
    sent = site.opened(html.unescape(re.search(r'href="(/panel/form/heal[^"]*)', reply.text)[1]))
    assert (sent["who"], sent["amount"]) == ("Mira", "")


def test_a_remedy_that_needs_a_reason_takes_the_gms(gm, site):
    gm("rest short\nrest short")
    (forced,) = [each for each in buttons(site.post("/line", {"line": "sr"})) if each[0].force]
    assert site.post("/press", {"commands": pack_commands(forced)}).status_code == 400
    site.post("/press", {"commands": pack_commands(forced), "reason": "--a 'blessed' spring"})
    assert site.last().force == "--a 'blessed' spring"


def test_a_command_that_an_answer_suggests_is_a_button(site):
    (command,), *_others = buttons(site.post("/line", {"line": "plan"}))
    reply = site.post("/press", {"commands": pack_commands([command])})
    assert "reply recorded" in reply.text and site.last().kind == command.command


def test_an_entry_whose_report_cannot_be_read_is_still_reported_as_recorded(site, monkeypatch):
    def fail(*_arguments):
        raise StorageError("unreadable", "It cannot be read.")

    monkeypatch.setattr(Reading, "recap", fail)
    assert site.recorded({"command": "session"}).kind == "session"


def test_what_must_come_first_goes_on_to_what_was_asked(gm, site):
    gm("damage Mira 200")
    (both,) = buttons(site.post("/line", {"line": "heal Mira 5"}))
    site.post("/press", {"commands": pack_commands(both)})
    assert gm.character("Mira")["hp"] == 6


def test_a_first_step_with_a_form_goes_on_too(gm, site):
    gm("set Mira hp=1\ndamage Mira 1\nstabilize Mira")
    reply = site.post("/line", {"line": "rest long Mira"})
    sent = site.opened(html.unescape(re.search(r'href="(/panel/form/heal[^"]*)', reply.text)[1]))
    sent["amount"] = "4"
    assert site.recorded(sent).kind == "rest"


def test_a_sheet_opens_with_todays_values_and_records_only_what_is_changed(gm, site):
    gm('join Oda --class "cleric 4" --con 14')
    sent = site.opened("/panel/form/sheet", {"who": "Oda"})
    assert (sent["con"], sent["hp"], sent["classes"], sent["slots"]) == ("14", "31", "cleric 4", "4/3")
    sent["classes"] = "cleric 5"
    site.recorded(sent)
    assert (gm.character("Oda")["max_hp"], gm.character("Oda")["abilities"]["slot3"]) == (38, 2)


def test_a_form_suggests_effects_classes_and_what_is_running(gm, site):
    gm("effect Mira aid")
    assert '<option value="death-ward">' in site.client.get("/panel/form/effect").text
    assert '<option value="druid 1">' in site.client.get("/panel/form/join").text
    assert 'type="radio" name="name" value="aid"' in site.client.get("/panel/form/end?who=Mira").text


def test_a_form_suggests_the_fight_to_place_an_entry_by(gm, site):
    gm("cure Mira wound\nwait 1h\ndamage Mira 2 --source troll\ndamage Mira 3 --source troll")
    reference = re.search(
        r'offers-before"><option value="([^"]*)">Fight: troll<', site.client.get("/panel/form/heal").text
    )[1]
    site.recorded({"command": "heal", "who": "Mira", "amount": "30", "before": reference})
    assert gm.character("Mira")["hp"] == 33


def test_why_shows_its_latest_steps_and_leads_back_to_the_start(gm, site):
    gm("damage Mira 1\nheal Mira 1\n" * 31)
    latest = site.client.get("/panel/why?who=Mira").text
    whole = site.client.get(html.unescape(re.search(r'href="([^"]*)">Show every step', latest)[1])).text
    assert "38 - 9 = 29" in whole and "38 - 9 = 29" not in latest
