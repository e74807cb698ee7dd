import pytest

from cli.output import plain, width
from cli.play.party_view import party_view
from projections.campaign import Campaign
from projections.requests import Damage, Join


@pytest.mark.parametrize("size", [1, 5, 40])
def test_it_fits_any_terminal_and_never_leaves_out_the_dying(gm, size):
    campaign = Campaign.create("T.campaign", "zhmykh")
    names = [*(f"勇者 number {index} of a long name" for index in range(size - 1)), "Zed"]
    campaign.run([*(Join(name, hd="5d8", con=14, hp=38) for name in names), Damage("Zed", 38)])
    status = campaign.status()
    for columns in (1, 24, 40, 79, 200):
        for rows in (1, 2, 3, 9, 20):
            lines = list(map(plain, party_view(status, columns, rows)))
            assert len(lines) <= rows
            assert max(map(width, lines)) <= columns
            assert columns == 1 or any("Zed" in line and "0/38" in line for line in lines)
