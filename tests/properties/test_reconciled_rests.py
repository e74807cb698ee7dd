"""One mistake with a rest is planted in a story, and everyone claims the truth. Every suggestion has to work.

So has every fix of the audit, in the same stories.

python -m pytest -s tests/properties/test_reconciled_rests.py prints how often the truth is found.
"""

import os
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest

from cli.lines import command_line, parse_line
from ledger.errors import LedgerError
from projections.campaign import Campaign
from tests.properties.stories import Line, Teller

pytestmark = pytest.mark.slow

SEEDS = int(os.environ.get("RESTLEDGER_REST_SEEDS", "25"))
MISTAKES = ("forgotten", "never taken", "another kind", "misplaced", "forgotten")


def with_fights(teller):
    """A rest shows on a sheet only if they were hurt before it, and no later night has healed them."""
    lines = teller.story(teller.pick(4, 10, 20))
    for _ in range(teller.pick(1, 2)):
        who = teller.who()
        lines.append(Line(f"damage party {teller.random.randint(6, 14)} --source wolves"))
        lines += [Line(teller.pick("exert 3h", "wait 22:00", "scene Road"))] * teller.pick(0, 1)
        lines.append(Line(f"rest {teller.pick('short', 'short', 'long')} {who}", teller.dice(who)))
        lines.append(Line(f"damage party {teller.random.randint(1, 6)} --source ogre"))
        lines += (teller.instant() for _ in range(teller.pick(0, 2, 4)))
    return lines


def played(path, teller, lines):
    """The campaign, and those of the lines that it took."""
    campaign, taken = Campaign(path), []
    campaign.run(map(parse_line, teller.opening()))
    for line in lines:
        dice = []
        with suppress(LedgerError):
            campaign.run([parse_line(line.text)])
            for each in line.dice:
                with suppress(LedgerError):
                    campaign.run([parse_line(each)])
                    dice.append(each)
            taken.append(Line(line.text, tuple(dice)))
    return campaign, taken


def with_mistake(lines, mistake, random):
    rests = [index for index, line in enumerate(lines) if line.kind == "rest"][-2:]
    wrong = list(lines)
    if mistake == "never taken":
        wrong.insert(random.randint(len(wrong) // 2, len(wrong)), Line(random.choice(["rest short", "rest long"])))
    elif rests:
        rest = wrong.pop(index := random.choice(rests))
        if mistake == "another kind":
            _, kind, who, *_ = rest.text.split()
            wrong.insert(index, Line(f"rest {'short' if kind == 'long' else 'long'} {who}", rest.dice))
        elif mistake == "misplaced":
            wrong.insert(max(index + random.choice([-3, -2, -1, 1, 2, 3]), 0), rest)
    return wrong


def typed(campaign, steps):
    """Everyone's numbers and the problems, once the steps are typed. Nothing is kept."""

    def work(transaction):
        for step in steps:
            transaction.add(parse_line(command_line(step)))
        history = transaction._writer.so_far()
        characters = history.latest.state.characters
        sheets = {key: (c.hp, c.hd, c.max_hp, c.exhaustion, c.wounds, c.life) for key, c in characters.items()}
        return sheets, {finding.subject for finding in history.findings() if finding.problem}

    return campaign.batch(work, dry_run=True)


def broken(before, after):
    return sorted({entry for entry, _, _ in after - before})


def killed(before, after):
    return [key for key in after if after[key][-1] == "dead" != before[key][-1]]


def rank_of_truth(seed, mistake):
    """Checks every suggestion. Gives 0 if none leads to the true numbers, and None if no sheet shows the mistake."""
    teller = Teller(seed)
    right, lines = played(f"right-{seed}.campaign", teller, with_fights(teller))
    truth, _ = typed(right, [])
    wrong, _ = played(f"wrong-{seed}.campaign", teller, with_mistake(lines, mistake, Random(seed)))
    for key, (hp, hd, *_) in truth.items():
        with suppress(LedgerError):
            wrong.record(parse_line(f"claim {key} hp={hp} hd={hd}"))
    report, (recorded, before) = wrong.seen().reconcile(), typed(wrong, [])
    if not report.gaps:
        return None
    gaps, left = ({gap.claimed_value[:3] for gap in each} for each in (report.gaps, report.unexplained))
    is_true = []
    for suggestion in report.suggestions:
        said = seed, list(map(command_line, suggestion.requests))
        sheets, problems = typed(wrong, suggestion.requests)
        assert not problems & (gaps - left), said
        assert broken(before, problems) == suggestion.breaks, said
        assert set(suggestion.mends) <= {entry for entry, _, _ in before - problems}, said
        assert killed(recorded, sheets) == suggestion.deaths, said
        is_true.append(sheets == truth)
    return is_true.index(True) + 1 if any(is_true) else 0


def fixes_checked(seed):
    """Takes time out of a story and adds a false claim, then types each fix that the audit offers."""
    teller = Teller(seed)
    campaign, _ = played(f"audited-{seed}.campaign", teller, teller.story(25))
    for line in "undo {}", "undo {}", "claim Ada hp=3 --after {}", "stock --food 1 --after {}":
        with suppress(LedgerError):
            campaign.record(parse_line(line.format(teller.random.randint(5, campaign.status().entries)) + " --yes"))
    recorded, before = typed(campaign, [])
    fixes = [(issue.finding, mend) for issue in campaign.seen().audit().problems for mend in issue.mends]
    for finding, mend in fixes:
        sheets, problems = typed(campaign, [mend.request])
        said = seed, command_line(mend.request)
        assert finding.subject not in problems, said
        assert (mend.breaks, mend.deaths) == (broken(before, problems), killed(recorded, sheets)), said
    return len(fixes)


def test_a_fix_of_the_audit_does_just_what_it_says(gm):
    assert sum(map(fixes_checked, range(SEEDS))) > 0


def test_every_suggestion_works_and_most_mistakes_are_found(gm):
    ranks = defaultdict(list)
    for seed in range(SEEDS):
        mistake = MISTAKES[seed % len(MISTAKES)]
        if (rank := rank_of_truth(seed, mistake)) is not None:
            ranks[mistake].append(rank)
    ranks["all"] = [rank for each in ranks.values() for rank in each]
    for mistake, found in ranks.items():
        first, three = (sum(0 < rank <= within for rank in found) for within in (1, 3))
        print(f"{mistake}: of {len(found)}, the true numbers are first in {first}, and in the first three in {three}")
    assert three > len(found) * 0.6
