import pytest

from tests.properties.comparison import duel


@pytest.mark.parametrize("seed", range(40))
def test_the_engine_agrees_with_a_naive_model(gm, seed):
    assert len(duel(gm, seed).lines) > 10
