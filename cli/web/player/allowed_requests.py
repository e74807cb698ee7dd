"""All that a player's own link can ask for. Its requests are made here and nowhere else, from nothing but this list.

Everything is judged by what the players see, so no refusal tells of a secret.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from cli.web.forms.amount_signs import amount_and_words, command_meant, no_button, without_minus
from cli.web.forms.controls import Values
from cli.web.forms.current_values import spends_again
from ledger import limits
from ledger.dice import normalised
from ledger.errors import BadInput, Refused
from ledger.name_matching import caseless, name_from, shortened
from ledger.number_parsing import whole
from projections import requests
from projections.command_fields import fields_of
from projections.engine.classes import is_pool_of_healing
from projections.engine.damage_types import SPELLINGS, damage_type
from projections.engine.effect_catalogue import catalogue, is_helpful, is_only_cast, spell_spellings, takes_amount
from projections.engine.recovery_features import recovery_feature
from projections.engine.resource_names import NO_SLOT, PACT, SLOTS, named_by
from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.queries.status import CharacterStatus
from projections.requests.afflictions import RESULT_WORDS
from projections.requests.effects import one_named
from projections.requests.hit_dice_rolls import WOUND_WORDS
from projections.requests.value_parsing import ROLL_WORDS, gained, named_values, rolled
from projections.values import Use, names_for

DAMAGE_TYPES = tuple(dict.fromkeys(SPELLINGS.values()))
CLAIMED = tuple(names_for(Use.CLAIMED))
# Aid from the highest slot. With more, an effect would be a way to set one's maximum.
MOST_ADDED_TO_MAXIMUM = 40


class PlayerState(NamedTuple):
    """A player's character and rules as the players see them, and their last entry if they may undo it.

    `types` are those that they may give that entry, if it is a hit without one. `party` has the keys of those who are
    present, by name.
    """

    character: CharacterStatus
    rules: RuleSet
    last: int | None
    types: tuple[str, ...] = ()
    party: Mapping[str, str] = {}

    @property
    def takes_part(self) -> bool:
        return self.character.is_in_play

    @property
    def known_effects(self) -> dict[str, KnownEffect]:
        """Those that they may begin on themselves. A spell that is over at once is cast instead."""
        return {
            name: each for name, each in catalogue(self.rules).items() if each.minutes != 0 or not is_only_cast(each)
        }

    @property
    def known_spells(self) -> dict[str, KnownEffect]:
        return {name: each for name, each in catalogue(self.rules).items() if each.spell_level is not None}

    @property
    def may_end(self) -> list[str]:
        """The running effects that the player may end, and the spell that they concentrate on.

        What harms them, or is of the GM's own making, is the GM's to end.
        """
        known = self.known_effects
        running = (name for name in self.character.effects if name in known)
        harmful = {name for name, each in known.items() if each.max_penalty or each.no_healing or each.condition}
        own = [name for name in running if name not in harmful]
        return list(dict.fromkeys([*filter(None, [self.character.concentrating]), *own]))


class NotAllowed(Refused):
    """A player's link has asked for something that is not on its list."""

    def __init__(self) -> None:
        super().__init__("not_yours", "Your link cannot do that. Ask the GM.")


class _FormReader:
    """A form, of which every field must be taken: one that is left over refuses it."""

    def __init__(self, form: Values) -> None:
        self.left = {name: [text.strip() for text in texts] for name, texts in form.lists() if name != "once"}

    def text(self, name: str) -> str:
        text, *more = self.left.pop(name, [""])
        if more:
            raise NotAllowed
        return text

    def some_of(self, name: str, choices: Any) -> list[str]:
        if not set(texts := self.left.pop(name, [])) <= set(choices):
            raise NotAllowed
        return texts

    def one_of(self, name: str, choices: Any) -> str:
        if (text := self.text(name)) not in choices:
            raise NotAllowed
        return text


def _amount(text: str) -> str:
    rolled(text)
    return text


def _hit(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    kind, crit = given.one_of("type", ["", *DAMAGE_TYPES]), given.one_of("crit", ["", "yes"])
    amount, words = amount_and_words(given.text("amount"))
    if words:
        if (typed := damage_type(" ".join(words))) not in DAMAGE_TYPES or kind not in ("", typed):
            raise BadInput(
                "own_type",
                '"{typed}" is not understood after the amount. Give one type of damage, as in: 10 slashing.',
                typed=shortened(" ".join(words)),
            )
        kind = typed
    return {"amount": _amount(without_minus(amount)), "type": kind, "crit": bool(crit)}


def _type_of_hit(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    entry, kind = given.text("entry"), given.one_of("type", DAMAGE_TYPES)
    if entry != str(player.last):
        raise Refused("own_amend", "That hit is no longer your last entry. Ask the GM to give it its type.")
    if kind not in player.types:
        raise NotAllowed
    return {"entry": player.last, "options": {"type": kind}}


def _healing(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    return {"amount": _amount(str(gained(given.text("amount"))))}


def _hit_dice(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    dice, own = tuple(given.text("dice").replace(",", " ").split()), player.character
    if not 0 < len(dice) <= own.may_spend:
        raise Refused("own_dice", "Hit dice that you may spend now: {count}.", count=own.may_spend)
    for die in dice:
        size, _colon, roll = die.rpartition(":")
        if size and normalised(size) not in [f"d{faces}" for faces in own.max_hit_dice]:
            raise NotAllowed
        if caseless(roll) not in (*ROLL_WORDS, *WOUND_WORDS):
            whole(roll, 1, max(own.max_hit_dice))
    return {"dice": dice}


def _use(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    name, count = given.one_of("name", player.character.abilities), whole(given.text("count") or 1, 1)
    if count > (left := player.character.abilities[name].left):
        raise Refused("own_uses", "Uses that you have left: {count}.", count=left)
    heals, regains = given.text("heals"), tuple(given.text("regains").replace(",", " ").split())
    if regains and not (recovery_feature(player.rules, name) and all(map(str.isdecimal, regains))):
        raise NotAllowed
    fields = {"heals": _amount(str(gained(heals))) if heals else None, "on": _targets(given, player)}
    if fields["on"] and not (heals or is_pool_of_healing(name)):
        raise NotAllowed
    return {"name": name, "count": count, "regains": regains, **fields}


def _targets(given: _FormReader, player: PlayerState) -> tuple[str, ...] | str:
    """Their keys, which stay the same whatever they are renamed to."""
    return tuple(player.party[name] for name in given.some_of("on", player.party)) or ""


def _cast(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    typed, amount = name_from(given.text("name")), given.text("amount")
    slots = [name for name, each in player.character.abilities.items() if name in (*SLOTS, PACT) and each.left]
    slot, kind = given.one_of("slot", ["", NO_SLOT, *slots]), given.one_of("resist", ["", *DAMAGE_TYPES])
    spelled = spell_spellings(player.rules)
    name = one_named(typed, spelled) if named_by(typed, spelled) else typed
    known = player.known_spells.get(name)
    if known is None and (kind or not slot):
        raise BadInput("own_spell", "The ledger does not know this spell. Choose its slot, and no type of damage.")
    if known:
        _check_effect(known, amount, kind)
    if known and mentions(known.max_bonus, "amount") and amount:
        whole(amount, 1, MOST_ADDED_TO_MAXIMUM)
    return {
        "name": name,
        "amount": _amount(str(gained(amount))) if amount else None,
        "on": _targets(given, player),
        "slot": slot.removeprefix("slot") or None,
        "resist": kind or None,
        "concentration": bool(given.one_of("concentration", ["", "yes"])) and known is None,
        "by_player": True,
    }


def needs_the_gm(request: requests.Request, player: PlayerState) -> bool:
    """Whether it is a spell on someone else that is not known to help them, or one that brings back the dead."""
    if not isinstance(request, requests.Cast) or set(request.on) <= {player.character.key}:
        return False
    known = player.known_spells.get(request.name)
    return known is None or known.revives or not is_helpful(known)


def _check_effect(known: KnownEffect, amount: str, kind: str) -> None:
    needs_amount = takes_amount(known) and not (known.default_amount or known.amount_uses_it)
    if (amount and not takes_amount(known)) or (kind and not known.asks_type):
        raise BadInput("own_effect", "This takes no such amount or type of damage. Leave it out.")
    if (known.asks_type and not kind) or (needs_amount and not amount):
        raise BadInput("own_effect", "This effect needs its amount or its type of damage. Fill it in.")


def _effect(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    name = given.one_of("name", player.known_effects)
    known, amount, kind = player.known_effects[name], given.text("amount"), given.one_of("resist", ["", *DAMAGE_TYPES])
    _check_effect(known, amount, kind)
    if not (amount or kind) and spends_again(player.character, name):
        raise Refused(
            "own_running", "That effect is already active, so nothing was spent. To start it again, end it first."
        )
    most = MOST_ADDED_TO_MAXIMUM if mentions(known.max_bonus, "amount") else limits.AMOUNT
    return {
        "name": name,
        "amount": whole(amount, 1, most) if amount else None,
        "resist": kind or None,
        "by_player": True,
    }


def _ending(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    return {"name": given.one_of("name", player.may_end)}


def _save(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    text = given.text("result")
    if not player.character.saves_due:
        raise _no_save_due()
    return {"result": RESULT_WORDS.get(caseless(text)) or whole(text, -100, 100, signed=True)}


def _death_save(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    text = given.text("roll")
    if player.character.life != "dying":
        raise _no_save_due()
    return {"roll": text if text in ROLL_WORDS else whole(text, 1, 20)}


def _claim(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    values: dict[str, int] = named_values([(name, text) for name in CLAIMED if (text := given.text(name))], CLAIMED)
    uses = {name: whole(text) for name in player.character.abilities if (text := given.text(f"left.{name}"))}
    if not values and not uses:
        raise BadInput("own_claim", "Fill in at least one number from your sheet.")
    return {"values": uses | values}


def _undo(given: _FormReader, player: PlayerState) -> dict[str, Any]:
    if player.last is None:
        raise Refused("own_undo", "You can undo only your own last entry, and only until the GM corrects it.")
    if given.text("entries") != str(player.last):
        raise Refused("own_later", "That is no longer your last entry. The page now shows the one that you can undo.")
    return {"entries": (player.last,)}


def _no_save_due() -> Refused:
    return Refused("own_save", "No such save is due from you now.")


ALLOWED_REQUESTS: dict[type[requests.Request], Callable[[_FormReader, PlayerState], dict[str, Any]]] = {
    requests.Damage: _hit,
    requests.Heal: _healing,
    requests.Spend: _hit_dice,
    requests.Use: _use,
    requests.Effect: _effect,
    requests.Cast: _cast,
    requests.End: _ending,
    requests.Save: _save,
    requests.DeathSave: _death_save,
    requests.Claim: _claim,
    requests.Undo: _undo,
    requests.Amend: _type_of_hit,
}


def allowed_request(form: Values, player: PlayerState) -> requests.Request:
    """The request that a player's form stands for. It names their character as the players know them."""
    given, kinds = _FormReader(form), {kind.command: kind for kind in ALLOWED_REQUESTS}
    if "command" not in form and "amount" in form:
        raise no_button()
    kind = kinds[given.one_of("command", kinds)]
    if kind in (requests.Damage, requests.Heal):
        kind = kinds[command_meant(form)]
    given.one_of("who", ["", player.character.name])
    if not player.takes_part and kind not in (requests.Claim, requests.Undo, requests.Amend):
        raise Refused("own_absent", "{name} is dead or away, so ask the GM.", name=player.character.name)
    fields = ALLOWED_REQUESTS[kind](given, player)
    if given.left:
        raise NotAllowed
    if "who" in fields_of(kind):
        fields["who"] = (player.character.name,)
    return kind(**fields)
