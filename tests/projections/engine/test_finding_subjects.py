"""When findings from two versions of a history are the same one."""

import pytest

from projections.engine.steps_and_findings import Finding, only_in


def finding(code, problem=True, **data):
    return Finding(7, 480, "", "Mira", code, data, problem)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (finding("dead"), finding("away")),
        (finding("claim_fails", value="hp", actual=3), finding("claim_fails", value="hp", actual=4)),
    ],
)
def test_a_problem_is_not_new_when_only_its_reason_or_numbers_change(one, other):
    assert only_in([one], [other]) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (finding("claim_fails", value="hp"), finding("claim_fails", value="hd")),
        (finding("claim_fails", value="uses", name="Rage"), finding("claim_fails", value="uses", name="Ki")),
        (finding("overdraft", supply="food"), finding("overdraft", supply="water")),
        (finding("fell_back", problem=False), finding("forced", problem=False)),
        (finding("dead"), finding("fell_back", problem=False)),
    ],
)
def test_findings_about_different_things_are_told_apart(one, other):
    assert only_in([one], [other]) == [one]
