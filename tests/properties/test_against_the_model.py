import pytest

from tests.properties.comparison import duel

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("themes", [(), ("road",), ("magic",), ("road", "magic")], ids="+".join)
@pytest.mark.parametrize("seed", range(15))
def test_the_engine_agrees_with_a_naive_model(gm, seed, themes):
    assert len(duel(gm, seed + 100 * len(themes), themes=themes).lines) > 10
