"""The rulings of a rule set as sentences: what the ledger does where the rules are silent or contradict themselves."""

from cli.language import N_, _
from projections.engine.rules.model import RuleSet
from projections.engine.rules.rulings import keys_behind

# The rulings that are not played otherwise by setting a key.
_OTHER_WAYS = {
    "awake-meals": N_("To play otherwise, record such days with no --food or --water."),
    "dice-order": N_("To play otherwise, use the option regain-first."),
    "still-dying": N_("To play otherwise, record the death saves first."),
    "bonus-wakes": N_("To play otherwise, set their HP back to 0."),
    "periapt": N_("To play otherwise, define it in a house rule."),
    "long.hp": N_("To regain all HP, use the option full-long-heal; or set rests.long.hp in a house rule."),
    "short.limit": N_("To play otherwise, name the whole party in every short rest."),
}
_IN_EVERY_SET = {
    "still-dying": N_("If you are still dying when time passes outside a fight, you become stable."),
    "bonus-wakes": N_("A bonus to maximum HP, such as Aid, wakes someone who is dying."),
    "periapt": N_("The Periapt of Wound Closure doubles both the roll of a hit die and its Con modifier."),
}
# A campaign keeps its own copy of each ruling. These are shown in plainer words, and as new entries are played.
_REWORDED = {
    "A long rest takes 8 hours and heals level + Con, reading two cells of the E5E table as swapped."
    " For all HP, use the option full-long-heal.": N_(
        "A long rest takes 8 hours, and heals your level plus your Con modifier. The E5E table says otherwise, but two"
        " of its cells seem to be swapped."
    ),
    "Holding 5 of 6 hit dice and regaining 3 leaves two spare. The source's example of a mage counts one.": N_(
        "If you have 5 of your 6 hit dice and regain 3, two are spare. The homebrew's own example says one, which we"
        " take for a slip."
    ),
    "A full rest that leaves one level of exhaustion lifts that too."
    " The source's example of a paladin takes a day more.": N_(
        "If a full rest would leave you with one level of exhaustion, you lose that level too. The homebrew's own"
        " example takes a day longer."
    ),
    "Only strain or an unsafe place stops the count of an extended rest's days, and its nights are kept.": N_(
        "Only strain, a watch or an unsafe place stops the count of an extended rest's days, and its nights are kept."
    ),
}


def ruling_sentences(rules: RuleSet, *, with_keys: bool) -> list[str]:
    """Each ruling in words. `with_keys` adds what to type or set in order to play it otherwise."""
    texts = {key: _REWORDED.get(text, text) for key, text in sorted(rules.rulings.items())} | _IN_EVERY_SET
    if "periapt-of-wound-closure" in rules.effects:
        del texts["periapt"]
    return [_with_other_way(key, text) if with_keys else _(text) for key, text in texts.items()]


def _with_other_way(key: str, text: str) -> str:
    ruling = _("Ruling: {text}").format(text=_(text))
    if key in _OTHER_WAYS:
        return f"{ruling} {_(_OTHER_WAYS[key])}"
    if keys := keys_behind(key):
        return _("{ruling} To play otherwise, set {keys} in a house rule.").format(ruling=ruling, keys=", ".join(keys))
    return ruling
