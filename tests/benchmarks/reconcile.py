"""How often `reconcile` finds a planted mistake.

python -m tests.benchmarks.reconcile [HISTORIES [FIRST_SEED]]

A suggestion is the true correction if typing it leaves every character with the entries that really befell them.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from cli.lines import command_line, parse_line
from tests.benchmarks.planted import MIXES, planted, story
from tests.benchmarks.timing import table

HISTORIES = 20 * len(MIXES)
# The odds in projections/reconcile were set on seeds below this one.
FIRST_SEED = 1_000_000


class Score(NamedTuple):
    """`rank` is the true correction's place, or None. `false` counts suggestions that leave the claim failing."""

    groups: tuple[str, ...]
    rank: int | None
    suggestions: int
    false: int


def typed(campaign, claim, suggestion):
    """Whether the claim would then hold, and the story that the ledger would tell. Nothing is kept."""

    def work(transaction):
        for request in suggestion.requests:
            transaction.add(parse_line(command_line(request)))
        history = transaction._writer.so_far()
        return not any(finding.entry == claim for finding in history.findings()), story(history)

    return campaign.batch(work, dry_run=True)


def scored(folder, seed):
    case = planted(Path(folder) / f"{seed}.campaign", seed)
    suggestions = case.campaign.seen().reconcile(case.claim).suggestions
    results = [typed(case.campaign, case.claim, suggestion) for suggestion in suggestions]
    rank = next((rank for rank, (_, told) in enumerate(results, 1) if told == case.truth), None)
    groups = case.kind, f"under {case.rules}", f"with a claim of {', '.join(case.sheet)}"
    return Score(groups, rank, len(results), sum(not holds for holds, _ in results))


def share(scores, within=sys.maxsize):
    return sum(score.rank is not None and score.rank <= within for score in scores) / len(scores)


def main(histories=HISTORIES, first_seed=FIRST_SEED):
    with tempfile.TemporaryDirectory() as folder:
        scores = [scored(folder, seed) for seed in range(first_seed, first_seed + histories)]
    groups = {"all": scores}
    for _, group in sorted({pair for score in scores for pair in enumerate(score.groups)}):
        groups[group] = [score for score in scores if group in score.groups]
    table(
        f"reconcile on one planted mistake, seeds {first_seed} to {first_seed + histories - 1}",
        ["histories", "count", "listed", "in the first three", "first"],
        [
            [name, len(each), *(f"{value:.1%}" for value in (share(each), share(each, 3), share(each, 1)))]
            for name, each in groups.items()
        ],
    )
    suggestions, false = sum(score.suggestions for score in scores), sum(score.false for score in scores)
    print(f"\nAll {suggestions} suggestions were typed; {false} left the claim failing.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
