"""What each version of a sheet and of an amendment means, and the death saves that `set` gives."""

import pytest

from ledger import events
from ledger.corrections import Corrections
from projections.engine.fold import Fold
from projections.engine.rules.loading import load_rules
from projections.engine.state import State


def fact(kind, who=("Oda",), **fields):
    return kind(at=0, order="1m", who=who, **fields)


def folded(*facts, join=events.Join, **traits):
    """Oda has 7 levels, Con +2 and 52 HP."""
    fold = Fold(State(), load_rules("5e-2014"))
    fold.apply(enumerate([fact(join, dice=((7, 8),), con=14, max_hp=52, **traits), *facts], 2))
    return fold.state.characters["Oda"], [finding.code for finding in fold.findings]


@pytest.mark.parametrize(
    ("kind", "change", "maximum", "hp"),
    [
        (events.Sheet, {"con": 16}, 59, 57),
        (events.Sheet, {"con": 15}, 52, 50),
        (events.Sheet, {"con": 12}, 45, 45),
        (events.Sheet, {"con": 1}, 3, 3),
        (events.Sheet, {"con": 1, "dice": ((9, 8),)}, 1, 1),
        (events.Sheet, {"con": 16, "dice": ((8, 8),)}, 60, 58),
        (events.Sheet, {"con": 16, "max_hp": 53}, 53, 51),
        (events.Sheet, {"con": 16, "max_hp_change": 3}, 55, 53),
        (events.Sheet, {"max_hp_change": -5}, 47, 47),
        (events.SheetV1, {"con": 16}, 52, 50),
    ],
)
def test_what_moves_the_maximum(kind, change, maximum, hp):
    oda, findings = folded(fact(events.Damage, amount=2), fact(kind, **change))
    assert (oda.max_hp, oda.hp, findings) == (maximum, hp, [])


def test_a_change_cannot_empty_the_maximum():
    oda, findings = folded(fact(events.Sheet, max_hp_change=-52))
    assert (oda.max_hp, findings) == (52, ["no_maximum_left"])


@pytest.mark.parametrize(("trait", "taken"), [("resist", 5), ("immune", 0), ("vulnerable", 20)])
@pytest.mark.parametrize("damage_type", ["", "fire", "silver"])
def test_all_covers_any_damage_once_but_not_in_a_first_version(trait, taken, damage_type):
    hit, defence = fact(events.Damage, amount=10, type=damage_type), {trait: ("all",)}
    assert folded(hit, **{trait: ("all", "fire")})[0].hp == 52 - taken
    assert folded(fact(events.Sheet, **defence), fact(events.Sheet, con=15), hit)[0].hp == 52 - taken
    assert folded(fact(events.Sheet, **{trait: ()}), hit, **defence)[0].hp == 42
    assert folded(hit, join=events.JoinV1, **defence)[0].hp == 42
    assert folded(fact(events.SheetV1, **defence), hit)[0].hp == 42


def test_death_saves_are_set_only_for_the_dying():
    dying = fact(events.Set, values={"hp": 0, "death_successes": 1, "death_failures": 2})
    assert folded(dying, fact(events.DeathSave, roll=5))[0].life == "dead"
    oda, _ = folded(dying, fact(events.Set, values={"death_failures": 0}))
    assert (oda.death_successes, oda.death_failures) == (1, 0)
    assert folded(fact(events.Set, values={"death_failures": 1}))[1] == ["not_dying"]
    assert folded(fact(events.Set, values={"death_failures": 0}))[1] == []
    with pytest.raises(ValueError, match="fewer than 3"):
        events.Set.validated(events.stored_form(fact(events.Set, values={"death_failures": 3})))


@pytest.mark.parametrize(("kind", "who"), [(events.Amend, ("Oda", "Pip")), (events.AmendV1, ("Pip",))])
def test_only_a_second_version_amendment_brings_someone_back(kind, who):
    hit = fact(events.Damage, who=("Oda", "Pip"), amount=3)
    amendment = fact(kind, who=(), targets=(4,), type=hit.topic, event=events.stored_form(hit))
    corrections = Corrections([(5, fact(events.Undo, targets=(4,))), (6, amendment)])
    assert corrections.read(4, hit, {}.get).event.who == who


def test_hit_dice_come_and_go_with_whoever_is_brought_back(play):
    play(
        "5e-2014",
        """
        damage party 10; rest short; spend Mira 4
        undo 5 --only Mira;               = Mira.hp=28 Mira.hd=5
        amend 5 rest short Bran --for 2h; = Mira.hp=28 Mira.hd=5
        amend 5 rest short Mira,Bran;     = Mira.hp=34 Mira.hd=4; = audit
        = Mira.hp=28 --known-at 8
        undo 9;                           = Mira.hp=28 Mira.hd=5; = audit
        redo;                             = Mira.hp=34; verify
        undo 5 --only Mira;               = Mira.hp=28; verify
        """,
    )


def test_a_kind_stands_for_its_versions_and_a_base_class_for_its_kinds():
    assert events.topics_of(events.Sheet) == ["sheet.v2", "sheet.v1"]
    assert events.topics_of(events.Adoption, events.Amend) == ["new.v1", "rules.v1", "amend.v2", "amend.v1"]


def rested(rules, kind, **terms):
    """The state after three days, of Oda unhurt and with nine uses of a kit."""
    fold = Fold(State(), load_rules(rules))
    opening = [fact(events.Join, dice=((7, 8),), con=14, max_hp=52), fact(events.Stock, (), kits=9)]
    fold.apply(enumerate([*opening, fact(kind, minutes=3 * 24 * 60, **terms)], 2))
    fold.settle()
    return fold.state


@pytest.mark.parametrize(("kind", "spare", "kits"), [(events.Downtime, 9, 9), (events.DowntimeV1, 3, 6)])
def test_downtime_of_the_first_version_loses_spare_dice_and_tends_the_healthy(kind, spare, kits):
    assert rested("zhmykh", kind, unsafe=True).characters["Oda"].allowance.spare == spare
    assert rested("e5e", kind, tended=("Oda",)).supplies["kits"] == kits
