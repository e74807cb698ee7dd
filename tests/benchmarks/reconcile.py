"""How often `reconcile` finds a planted mistake.

python -m tests.benchmarks.reconcile [HISTORIES [FIRST_SEED]]

A suggestion is the true correction if typing it leaves every character with the entries that really befell them, in
their order. No sheet can show where a missing entry stood, nor its type or source. So one of those is true if it is
added for the same characters and gives each the same amount, and nothing else changes. Nor can a sheet show how far
healing ran past the maximum, or a hit past 0. A suggestion that says "a larger amount would fit too" is therefore true
if it is so with the real amount put in, that being larger, and every claim still holds. The rows "to the very amount"
do not allow that, and those "in its very place" ask for its place among each character's entries too.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cli.lines import command_line, parse_line
from tests.benchmarks.planted import MIXES, planted, story
from tests.benchmarks.timing import table

HISTORIES = 40 * len(MIXES)
# The odds in projections/queries/reconcile were set on seeds below this one.
FIRST_SEED = 4_000_000


class Score(NamedTuple):
    """`rank` is the true correction's place, or None. `false` counts suggestions that leave a claim failing."""

    groups: tuple[str, ...]
    rank: int | None
    rank_to_the_amount: int | None
    rank_in_place: int | None
    suggestions: int
    false: int


def typed(campaign, steps):
    """Whether every claim would then hold, and the story that the ledger would tell. Nothing is kept."""

    def work(transaction):
        for request in steps:
            transaction.add(parse_line(command_line(request)))
        history = transaction._writer.so_far()
        return not any(finding.code == "claim_fails" for finding in history.findings()), story(history)

    return campaign.batch(work, dry_run=True)


def added(recorded, told):
    """For each character whose story differs: the kind, amount and place of its new entry. None if more changes."""
    gained = {}
    for key, entries in told.items():
        if entries != (before := recorded[key]):
            place = next(
                (i for i, (old, new) in enumerate(zip(before, entries, strict=False)) if old != new), len(before)
            )
            if entries[:place] + entries[place + 1 :] != before:
                return None
            kind, facts, halved = entries[place]
            gained[key] = kind, facts.get("amount", 0) // (2 if halved else 1), place
    return gained


def alike(one, other, details):
    return one.keys() == other.keys() and all(one[key][:details] == other[key][:details] for key in one)


def fits_when_larger(campaign, suggestion, recorded, wanted):
    request, *others = suggestion.requests
    if others or not suggestion.mistakes[0].or_more:
        return False
    real = max(amount for _, amount, _ in wanted.values())
    if real <= suggestion.mistakes[0].truth.amount:
        return False
    holds, told = typed(campaign, [replace(request, amount=real)])
    return holds and alike(added(recorded, told) or {}, wanted, 2)


def score_of(case, suggestions):
    results = [typed(case.campaign, suggestion.requests) for suggestion in suggestions]
    true = exact = in_place = [told == case.truth for _, told in results]
    if case.kind.startswith("missing"):
        recorded = typed(case.campaign, [])[1]
        wanted, gains = added(recorded, case.truth), [added(recorded, told) or {} for _, told in results]
        of_its_kind, exact, in_place = ([alike(each, wanted, details) for each in gains] for details in (1, 2, 3))
        true = [
            is_exact or (is_alike and fits_when_larger(case.campaign, suggestion, recorded, wanted))
            for suggestion, is_alike, is_exact in zip(suggestions, of_its_kind, exact, strict=True)
        ]
    ranks = (each.index(True) + 1 if any(each) else None for each in (true, exact, in_place))
    family = "a missing entry" if case.kind.startswith("missing") else "a wrong entry"
    groups = family, case.kind, f"under {case.rules}", f"with claims of {', '.join(case.sheet)}"
    return Score(groups, *ranks, len(results), sum(not holds for holds, _ in results))


def scored(folder, seed):
    """With one claim that fails, and then with the whole party's."""
    case = planted(Path(folder) / f"{seed}.campaign", seed)
    alone = score_of(case, case.campaign.seen().reconcile(case.claim).suggestions)
    case.campaign.run(map(parse_line, case.other_claims))
    return alone, score_of(case, case.campaign.seen().reconcile().suggestions)


def share(scores, within=sys.maxsize):
    return sum(score.rank is not None and score.rank <= within for score in scores) / len(scores)


def report(title, scores):
    groups = {"all": scores}
    for _, group in sorted({pair for score in scores for pair in enumerate(score.groups)}):
        groups[group] = [score for score in scores if group in score.groups]
    for name in ["all", "a missing entry"]:
        groups[f"{name}, to the very amount"] = [each._replace(rank=each.rank_to_the_amount) for each in groups[name]]
        groups[f"{name}, in its very place"] = [each._replace(rank=each.rank_in_place) for each in groups[name]]
    table(
        title,
        ["histories", "count", "listed", "in the first three", "first"],
        [
            [name, len(each), *(f"{value:.1%}" for value in (share(each), share(each, 3), share(each, 1)))]
            for name, each in groups.items()
        ],
    )
    suggestions, false = sum(score.suggestions for score in scores), sum(score.false for score in scores)
    print(f"\nAll {suggestions} suggestions were typed; {false} left a claim failing.")


def main(histories=HISTORIES, first_seed=FIRST_SEED):
    with tempfile.TemporaryDirectory() as folder:
        alone, party = zip(*(scored(folder, seed) for seed in range(first_seed, first_seed + histories)), strict=True)
    seeds = f"seeds {first_seed} to {first_seed + histories - 1}"
    report(f"reconcile with the whole party's claims, {seeds}", party)
    report(f"reconcile with one claim, {seeds}", alone)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
