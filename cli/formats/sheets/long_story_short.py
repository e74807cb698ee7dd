"""Works out a character from a Long Story Short export."""

from collections.abc import Iterator

from cli.formats.sheets.formulas import Change, apply_changes, without_penalties
from cli.formats.sheets.long_story_short_dice import hit_dice
from cli.formats.sheets.long_story_short_model import Bonus, Character, Stat
from cli.formats.sheets.sheet import SheetReading, ability_modifier, checked_reading, proficiency_bonus
from cli.formats.sheets.trance import has_trance
from cli.language import _

CON_TARGET = "stat.con.score"
MAX_HP_TARGET = "hp.max"


def read_long_story_short(document: object) -> SheetReading:
    character = Character.model_validate(document)
    vitality = character.vitality
    remarks: list[str] = []
    pools = hit_dice(character, remarks)
    references = _references(character, level=sum(pool.total for pool in pools))

    stat = character.stats.get("con") or Stat()
    if stat.score is None:
        remarks.append(_("The sheet has no Constitution score; 10 is assumed."))
    # A bonus may be listed both on the character and on the score.
    listed = {bonus.id for bonus in character.bonuses if bonus.id}
    bonuses = character.bonuses + [bonus for bonus in stat.bonuses if bonus.id not in listed]
    con_changes = _changes(character, bonuses, CON_TARGET, remarks)
    con = apply_changes(10 if stat.score is None else stat.score, con_changes, references, remarks)
    references["[CON]"] = ability_modifier(con)

    hp_changes = list(_changes(character, bonuses, MAX_HP_TARGET, remarks))
    reduced = apply_changes(vitality.max_hp + vitality.max_hp_bonus, hp_changes, references, remarks)
    gains = without_penalties(hp_changes, references)
    max_hp = apply_changes(vitality.max_hp + max(vitality.max_hp_bonus, 0), gains, references, [])
    if vitality.max_hp_con_bonus:
        remark = _("The sheet's hp-max-con-bonus of {bonus} is left out. Check the maximum HP.")
        remarks.append(remark.format(bonus=vitality.max_hp_con_bonus))
    if vitality.hp is None:
        remarks.append(_("The sheet has no current HP; full HP are assumed."))

    given = {"con": stat.score, "hp": vitality.hp, "dice_left": vitality.pools or vitality.dice_left}
    return checked_reading(
        source="Long Story Short",
        name=character.name,
        pools=pools,
        con=con,
        max_hp=max_hp,
        max_hp_change=reduced - max_hp,
        hp=reduced if vitality.hp is None else vitality.hp,
        temp_hp=vitality.temp_hp,
        exhaustion=character.exhaustion,
        trance=has_trance(_lines_of(character.text), character.info.race, remarks),
        remarks=remarks,
        assumed=[field for field, value in given.items() if value is None],
    )


def _references(character: Character, level: int) -> dict[str, int]:
    scores = {name: stat.score for name, stat in character.stats.items() if stat.score is not None}
    modifiers = {f"[{name.upper()}]": ability_modifier(score) for name, score in scores.items()}
    return modifiers | {"[LVL]": level, "[PROF]": proficiency_bonus(level)}


def _changes(character: Character, bonuses: list[Bonus], target: str, remarks: list[str]) -> Iterator[Change]:
    switched_off = {("effect", effect.id) for effect in character.effects if effect.disabled}
    switched_off |= {("attunement", slot.id) for slot in character.attunements_list if not slot.checked}
    for bonus in bonuses:
        if bonus.target != target or bonus.disabled or (bonus.source.kind, bonus.source.ref_id) in switched_off:
            continue
        if bonus.conditional and not bonus.conditional.get("default"):
            remarks.append(_("{label} holds only at times, and is left out.").format(label=bonus.label))
            continue
        mode = bonus.mode or ("set" if bonus.kind == "override" else "add")
        yield Change(bonus.label, "override" if mode == "set" else mode, bonus.formula, bonus.priority)


def _lines_of(rich_text: object) -> Iterator[str]:
    """The runs of text in the sheet's free-form boxes, which are trees of any depth."""
    pending = [rich_text]
    while pending:
        match pending.pop():
            case {"text": str(line)}:
                yield line
            case dict(node):
                pending.extend(node.values())
            case list(nodes):
                pending.extend(node for node in nodes if isinstance(node, dict))
