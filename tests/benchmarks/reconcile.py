"""How often `reconcile` finds a mistake that is planted in a real game.

python -m tests.benchmarks.reconcile FOLDER [MISTAKES [FIRST_SEED]]

FOLDER holds the games: a ZIP file for each Foundry world or Fantasy Grounds campaign, as `import` takes it.

A suggestion is right if typing it leaves every character with the entries that really happened to them, each with its
very amount, in their order. No sheet can show where a missing entry stood, so its place is not compared.
"""

import sys
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from cli.formats.importing import brought_in, import_into
from cli.lines import command_line, parse_line
from projections.campaign import Campaign
from tests.benchmarks.planted import KINDS, entries_by_character, facts_of, plant
from tests.benchmarks.timing import table

MISTAKES = 70 * len(KINDS)
SUGGESTIONS_TYPED = 5


class Score(NamedTuple):
    """How `reconcile` did on one mistake.

    `rank` is the right suggestion's place, or None. `false` counts those of the `typed` that leave a claim failing.
    """

    kind: str
    rank: int | None
    typed: int
    false: int


def imported_games(folder, scratch):
    games = []
    for path in sorted(Path(folder).glob("*.zip")):
        campaign = Campaign(Path(scratch) / f"{path.stem}.campaign")
        import_into(campaign, brought_in(path.read_bytes(), path), yes=True)
        games.append(facts_of(campaign))
    return games


def after_typing(campaign, suggestion):
    """Whether every claim would then hold, and each character's entries. Nothing is kept."""

    def work(transaction):
        for request in suggestion.requests:
            transaction.add(parse_line(command_line(request)))
        history = transaction._writer.so_far()
        holds = not any(finding.code == "claim_fails" for finding in history.findings())
        return holds, entries_by_character(history.timeline.facts())

    return campaign.batch(work, dry_run=True)


def is_truth(case, entries):
    arranged = sorted if case.kind.startswith("missing") else list
    return all(arranged(entries.get(key, [])) == arranged(case.truth.get(key, [])) for key in entries | case.truth)


def score_of(case):
    report = case.campaign.seen().reconcile()
    results = [after_typing(case.campaign, suggestion) for suggestion in report.suggestions[:SUGGESTIONS_TYPED]]
    rank = next((rank for rank, (_, entries) in enumerate(results, 1) if is_truth(case, entries)), None)
    # With a gap unexplained, a suggestion promises only a part.
    false = 0 if report.unexplained else sum(not holds for holds, _ in results)
    return Score(case.kind, rank, len(results), false)


def planted_case(games, scratch, seed):
    """Any `len(KINDS)` seeds in a row hold every kind of mistake."""
    return plant(Path(scratch) / f"planted-{seed}.campaign", games, list(KINDS)[seed % len(KINDS)], Random(seed))


def share(scores, within=SUGGESTIONS_TYPED):
    return sum(score.rank is not None and score.rank <= within for score in scores) / len(scores)


def print_report(scores):
    groups = {"all": scores} | {kind: [score for score in scores if score.kind == kind] for kind in KINDS}
    table(
        "The right suggestion is",
        ["mistake", "count", "first", "in the first three", "in the first five"],
        [
            [name, len(group), *(f"{share(group, within):.1%}" for within in (1, 3, 5))]
            for name, group in groups.items()
            if group
        ],
    )
    typed, false = sum(score.typed for score in scores), sum(score.false for score in scores)
    print(f"\n{typed} suggestions were typed; {false} left a claim failing.")


def main(folder, mistakes=MISTAKES, first_seed=0):
    with tempfile.TemporaryDirectory() as scratch:
        games = imported_games(folder, scratch)
        seeds = range(first_seed, first_seed + mistakes)
        print_report([score_of(planted_case(games, scratch, seed)) for seed in seeds])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:]))
