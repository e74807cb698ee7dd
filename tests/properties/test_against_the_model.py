import pytest

from tests.properties.comparison import duel

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("themes", [(), ("road",), ("magic",), ("road", "magic")], ids="+".join)
@pytest.mark.parametrize("seed", range(15))
def test_the_engine_agrees_with_a_naive_model(gm, seed, themes):
    assert len(duel(gm, seed + 100 * len(themes), themes=themes).lines) > 10


@pytest.mark.parametrize("themes", [("spells",), ("features",), ("spells", "features", "magic", "road")], ids="+".join)
@pytest.mark.parametrize("seed", range(15))
def test_they_agree_on_spells_and_features(gm, seed, themes):
    assert len(duel(gm, seed + 1000 * len(themes), themes=themes).lines) > 10
