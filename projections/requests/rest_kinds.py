"""Finding a kind of rest by the word that was typed for it."""

from ledger.name_matching import choose
from projections.engine.rules.model import RestKind, RuleSet

# These work for a kind of that name under any rules, so a suggested command can use them.
RUSSIAN_KINDS = {
    "breather": "передышка",
    "short": "короткий",
    "medium": "средний",
    "long": "долгий",
    "full": "полноценный",
    "extended": "продолжительный",
}


def rest_kind(typed: str, rules: RuleSet) -> RestKind:
    """The kind of rest that was typed; or with nothing typed, the ordinary night."""
    if typed in rules.rests:
        return rules.rests[typed]
    if not typed:
        nights = [kind for kind in rules.rests.values() if kind.overnight and not kind.daily]
        return next((k for k in nights if k.name == "long"), nights[-1] if nights else rules.rests[rules.downtime])
    return rules.rests[choose(typed, kind_spellings(rules))]


def kind_spellings(rules: RuleSet) -> dict[str, str]:
    own = {word: name for name, kind in rules.rests.items() for word in (name, *kind.aliases)}
    return own | {word: name for name, word in RUSSIAN_KINDS.items() if name in rules.rests and word not in own}
