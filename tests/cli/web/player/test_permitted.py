"""A player's link does what is on its list, for their character, and nothing else."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from werkzeug.datastructures import MultiDict

from cli.parsing.command_lookup import every_command
from cli.web.app import player_app, shared_view_app
from cli.web.database import PageDatabase
from cli.web.open_campaign import OpenCampaign
from cli.web.player.allowed_requests import ALLOWED_REQUESTS, CLAIMED, NotAllowed, PlayerState, allowed_request
from cli.web.player.approval_queue import MOST_A_MINUTE, MOST_WAITING
from ledger.errors import BadInput, Refused
from projections.campaign import Campaign
from projections.command_fields import fields_of
from tests.served import client_of

ALLOWED = {
    "damage": {"amount": "3", "type": "fire", "crit": "yes"},
    "heal": {"amount": "1d4"},
    "spend": {"dice": "5"},
    "use": {"name": "Luck", "count": "1", "heals": "4", "on": "Bran"},
    "effect": {"name": "aid", "amount": "5"},
    "cast": {"name": "cure-wounds", "amount": "5", "slot": "none", "on": "Bran", "concentration": "yes"},
    "end": {"name": "death-ward"},
    "save": {"result": "12"},
    "deathsave": {"roll": "12"},
    "claim": {"hp": "3", "left.Luck": "1"},
    "undo": {"entries": "9"},
    "amend": {"entry": "9", "type": "fire"},
}


@pytest.fixture
def player(gm):
    """Someone of whom everything on the list is due at once."""
    gm("new T --rules e5e\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    gm("ability Mira Luck --uses 3 --per long\nawake 30h\neffect Mira death-ward\neffect Mira harm 3")
    gm("effect Mira curse --max -5")
    status = Campaign("T.campaign").seen(players=True).status()
    mira = status.characters["Mira"]
    mira.may_spend, mira.life = 2, "dying"
    return PlayerState(mira, status.info.rules, 9, ("fire",), {"Mira": "Mira", "Bran": "Bran"})


def is_refused(player, fields):
    try:
        allowed_request(MultiDict(fields), player)
    except (BadInput, Refused):
        return True
    return False


def test_of_every_declared_command_only_those_on_the_list_pass(player):
    assert {kind.command for kind in ALLOWED_REQUESTS} == set(ALLOWED)
    for command, kind in every_command().items():
        example = {name: str(value) for name, value in kind.about.example.items() if name != "who"}
        for fields in ({}, example, *ALLOWED.values()) if command not in ALLOWED else ():
            with pytest.raises(NotAllowed):
                allowed_request(MultiDict({"command": command, **fields}), player)


def test_any_other_field_or_character_is_refused(player):
    every_field = {name for kind in every_command().values() for name in kind.__struct_fields__} | {"amend", "preview"}
    for command, fields in ALLOWED.items():
        given = {"command": command, **fields}
        request = allowed_request(MultiDict(given), player)
        assert not (request.is_placed or request.secret or request.yes or request.by or request.origin)
        assert "who" not in fields_of(type(request)) or request.who == ("Mira",)
        for name in every_field - fields.keys() - set(CLAIMED if command == "claim" else ()):
            assert all(is_refused(player, given | {name: value}) for value in ("1", "yes", "Bran")), (command, name)
        for who in ("Bran", "party", "все", "Mira,Bran", ["Mira", "Bran"], "M"):
            assert is_refused(player, given | {"who": who})


@pytest.mark.parametrize(
    "fields",
    [
        {"command": "effect", "name": "mine"},
        {"command": "effect", "name": "aid", "amount": "500"},
        {"command": "effect", "name": "aid", "resist": "fire"},
        {"command": "effect", "name": "fire-shield", "resist": "all"},
        {"command": "effect", "name": "fire-shield", "resist": ["fire", "cold"]},
        {"command": "cast", "name": "aid", "amount": "500"},
        {"command": "cast", "name": "bless", "on": "party"},
        {"command": "cast", "name": "bless", "slot": "slot9"},
        {"command": "use", "name": "Luck", "regains": "9"},
        {"command": "end", "name": "curse"},
        {"command": "end", "name": "harm"},
        {"command": "use", "name": "Luck", "count": "-1"},
        {"command": "heal", "amount": "-5"},
        {"command": "spend", "dice": "5 5 5"},
        {"command": "spend", "dice": "d12:12"},
        {"command": "amend", "entry": "8", "type": "fire"},
        {"command": "amend", "entry": "9", "type": "cold"},
        {"command": "damage", "amount": "5 fire secret"},
        {"command": "undo"},
        {"command": "undo", "entries": "8"},
        {"command": "undo", "entries": "2..9"},
    ],
)
def test_what_would_amount_to_more_is_refused(player, fields):
    assert is_refused(player, fields)


def test_no_route_of_the_gms_answers_a_players_link(gm, site):
    mira = site.gm.hand_out("Mira")
    campaign = Campaign("T.campaign")
    routes = [
        {(re.sub("<.*?>", "2", rule.rule), "POST" in rule.methods) for rule in client.application.url_map.iter_rules()}
        for client in (client_of(campaign), client_of(campaign, players=True))
    ]
    fields = {"command": "damage", "who": "Mira", "amount": 1, "line": "m 1"}
    for path, posts in routes[0] - routes[1]:
        for link in (mira, site.players):
            assert (link.post(path[1:], **fields) if posts else link.get(path[1:])).status in (403, 404, 405), path
    assert site.players.post("own", **fields).status == 403 and gm.json("status")["entries"] == 3


def test_each_thing_on_the_list_is_recorded_under_the_players_name(gm, site):
    mira = site.gm.hand_out("Mira", "Anna")
    gm("ability Mira Luck --uses 3 --per long\neffect Mira death-ward")
    first = {"spend": "damage Mira 10\nrest short", "save": "rules use e5e\nawake 30h", "deathsave": "damage Mira 43"}
    for command, fields in ALLOWED.items():
        gm(first.get(command, ""))
        if command == "amend":
            gm("heal Mira 20\nsheet Mira --resist fire")
            mira.post("own", command="damage", amount=2)
        last = gm.json("status")["entries"]
        fields = fields | {name: last for name in ("entries", "entry") if name in fields}
        answer = mira.post("own", command=command, **fields)
        shown = gm.json(f"show {gm.json('status')['entries']}")
        assert (answer.status, shown["kind"], shown["by"]) == (200, command, "Anna"), answer.text


def test_a_player_undoes_only_their_own_last_entry_as_they_made_it(gm, site):
    mira, bran = site.gm.hand_out("Mira"), site.gm.hand_out("Bran")
    for link in (mira, mira, bran):
        link.post("own", command="damage", amount=2)
    gm("damage Mira 1 --by Mira\namend 6 damage Bran 20")
    assert {mira.post("own", command="undo", entries=entry).status for entry in (4, 6, 7, 8)} == {409}
    assert bran.post("own", command="undo", entries=6).status == 409
    assert mira.post("own", command="undo", entries=5).status == 200
    assert {mira.post("own", command="undo", entries=entry).status for entry in (4, 5, 9)} == {409}
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (35, 29)


def test_a_right_guess_at_a_secret_is_answered_like_a_wrong_one(gm, site):
    mira = site.gm.hand_out("Mira")
    gm("ability Mira Zhowl --uses 1 --per long --secret\neffect Mira Zcurse --resist Zsilver --secret")
    gm("effect Mira death-ward --secret\nsheet Mira --name Zwolf --secret\nafflict Zwolf no-healing Zrot --secret")
    guesses = [
        (lambda word: {"command": "use", "name": word}, "Zhowl"),
        (lambda word: {"command": "use", "name": word}, "Zh"),
        (lambda word: {"command": "end", "name": word}, "Zcurse"),
        (lambda word: {"command": "end", "name": word}, "death-ward"),
        (lambda word: {"command": "effect", "name": word}, "Zcurse"),
        (lambda word: {"command": "claim", "hp": 1, f"left.{word}": 1}, "Zhowl"),
        (lambda word: {"command": "damage", "amount": 1, "type": word}, "Zsilver"),
        (lambda word: {"command": "damage", "amount": 1, "who": word}, "Zwolf"),
    ]
    for fields, secret in guesses:
        right, wrong = (mira.post("own", **fields(word)) for word in (secret, "stoneskin!"))
        assert (right.status, right.text) == (wrong.status, wrong.text)
    answers = [mira.post("own", command=command, amount=amount) for command, amount in [("damage", 50), ("heal", 5)]]
    answers += [mira.post("own", command="claim", hp=7), mira.post("own", command="spend", dice=1)]
    answers += map(mira.get, ["", "panel/own/claim", "panel/own/hit", "panel/own/effect"])
    assert answers[0].status == 200 and gm.character("Zwolf")["hp"] == 1
    assert [re.findall("Z(?!hmykh)[hcswr].{3}", answer.text) for answer in answers] == [[]] * len(answers)


def waiting_at(gm_link):
    return list(dict.fromkeys(re.findall(r'name="waiting" value="(\w+)"', gm_link.get().text)))


def test_what_the_rules_refuse_goes_to_the_gm_without_its_reason(gm, site):
    mira = site.gm.hand_out("Mira")
    gm("ability Mira rage --uses 1 --per long --secret\nuse Mira rage --secret")
    answer = mira.post("own", command="effect", name="rage")
    assert answer.status == 202 and "rage" not in answer.text.lower()
    assert site.gm.post("desk/approve", waiting=waiting_at(site.gm)[0]).status == 409


def test_the_gm_approves_or_declines_each_once(gm, site):
    mira = site.gm.hand_out("Mira", "Anna")
    site.gm.post("players/approval", first="yes")

    def send(amount):
        return mira.post("own", {"Idempotency-Key": f"k{amount}"}, command="damage", amount=amount).status

    assert [send(5), send(5), send(7)] == [202] * 3 and gm.character("Mira")["hp"] == 38
    five, seven = waiting_at(site.gm)
    assert mira.post("desk/approve", waiting=five).status == 403
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: site.gm.post("desk/approve", waiting=five).status, range(4))) == [
            200,
            409,
            409,
            409,
        ]
    site.gm.post("desk/decline", waiting=seven)
    assert [send(5), send(7)] == [200, 409] and "The GM declined" in mira.get().text and waiting_at(site.gm) == []
    assert gm.character("Mira")["hp"] == 33 and gm.json("show 4")["by"] == "Anna"
    assert [send(10 + n) for n in range(MOST_WAITING + 1)] == [202] * MOST_WAITING + [409]


def test_a_claim_reaches_the_gm_with_what_would_explain_it(gm, site):
    mira = site.gm.hand_out("Mira", "Anna")
    gm("damage Mira 7\ndamage Mira 7")
    mira.post("own", command="claim", hp=31)
    page = unescape(site.gm.get("rules").text)
    assert "Anna disputes" in page and "entered twice" in page and "disputes" not in mira.get("rules").text
    gm("undo 5")
    assert "disputes" not in site.gm.get().text
    mira.post("own", command="claim", hp=2)
    assert "disputes" in site.gm.get().text
    site.gm.post("desk/aside", entry=8)
    assert "disputes" not in site.gm.get().text


def test_each_link_has_its_own_rate(gm, site):
    mira, bran = site.gm.hand_out("Mira"), site.gm.hand_out("Bran")
    first = {"Idempotency-Key": secrets.token_hex(4)}
    mira.post("own", first, command="damage", amount=1)
    assert {mira.post("own", command="rest").status for _ in range(MOST_A_MINUTE - 1)} == {403}
    assert [link.post("own", command="damage", amount=1).status for link in (mira, bran)] == [429, 200]
    assert mira.post("own", first, command="damage", amount=1).status == 200 and gm.character("Mira")["hp"] == 37


@pytest.mark.parametrize(("meanwhile", "status", "hp"), [("", 200, 38), ("amend 5 damage Mira 4 --type fire", 409, 36)])
def test_a_hit_can_be_undone_after_it_was_given_its_type(gm, site, meanwhile, status, hp):
    mira = site.gm.hand_out("Mira")
    gm("sheet Mira --resist fire")
    mira.post("own", command="damage", amount=10)
    typed = mira.post("own", command="amend", entry=5, type="fire")
    assert gm.character("Mira")["hp"] == 33
    assert all('name="entries" value="5"' in page.text for page in (typed, mira.get()))
    gm(meanwhile)
    assert (mira.post("own", command="undo", entries=5).status, gm.character("Mira")["hp"]) == (status, hp)


def test_a_players_site_has_one_route_that_posts_and_the_shared_one_none(gm):
    gm("new T --rules zhmykh")
    opened = OpenCampaign(Campaign("T.campaign"), PageDatabase())
    for app, posts in ((player_app(opened), ["/own"]), (shared_view_app(opened), [])):
        assert [rule.rule for rule in app.url_map.iter_rules() if "POST" in rule.methods] == posts
