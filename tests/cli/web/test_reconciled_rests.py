"""A forgotten rest, found and recorded on the page."""

import re
from html import unescape


def test_one_button_records_the_rest_and_its_hit_dice(gm, site):
    gm("damage party 20\nscene Bridge\nclaim Mira hp=25 hd=4\nclaim Bran hp=38 hd=4")
    panel = site.gm.get("panel/reconcile/").text
    assert "A rest was never entered" in panel and "Hit dice were spent at that rest" in panel
    reply = site.gm.post("press", commands=unescape(re.search(r'name="commands" value="([^"]+)', panel)[1]))
    assert site.gm.post("confirm", ticket=re.search(r'name="ticket" value="([^"]+)', reply.text)[1]).status == 200
    assert (gm.character("Mira")["hp"], gm.json("audit")["problems"]) == (25, [])
