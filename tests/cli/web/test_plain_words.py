"""The page speaks the visitor's language, and not a terminal's."""

from html import unescape

import pytest

RUSSIAN = {"Accept-Language": "ru-RU,ru;q=0.9"}


@pytest.mark.parametrize("wish", [RUSSIAN, {"Cookie": "restledger_lang=ru", "Accept-Language": "en"}])
def test_a_dead_link_is_refused_in_the_visitors_language(site, wish):
    assert "ссылк" in site.gm.get("/revoked/", wish).text and "ссылк" in site.gm.post("/revoked/own", wish).text
    assert "revoked" in site.gm.get("/revoked/").text


@pytest.mark.parametrize("route", ["hit", "own"])
def test_a_sign_that_disagrees_with_its_button_is_explained(site, route):
    link = site.gm if route == "hit" else site.gm.hand_out("Mira")

    def said(command, amount):
        return link.post(route, who="Mira", command=command, amount=amount).text

    assert "38 - 5 = 33" in said("damage", "-5")
    assert "The plus made this healing" in said("damage", "+3") and "The plus" not in said("heal", "+1")
    assert "A minus means a hit" in said("heal", "-3")


def test_a_bad_roll_is_refused_without_a_terminals_words(gm, site):
    gm("damage Bran 20\nrest short")
    said = site.gm.post("record", who="Bran", command="spend", dice="12").text
    assert "A d10 cannot show" in said and "d6:4" not in said


def test_a_secret_name_is_marked_for_the_gm(gm, site):
    gm("sheet Mira --name Wolf --secret")
    for view in ("", "panel/party"):
        assert '<h3>Wolf <span class="quiet">[secret]' in site.gm.get(view).text
        assert "[secret]" not in site.players.get(view).text


def test_russian_forms_and_masthead(gm, site):
    gm("place wild --watch Mira=2h")
    assert '"ruled"> · Жмых<' in site.gm.get("", RUSSIAN).text
    assert 'value="2ч"' in site.gm.get("panel/form/place", RUSSIAN).text
    for command in ("place", "ability", "use", "effect", "end"):
        form = site.gm.get(f"panel/form/{command}", RUSSIAN).text
        assert "Название" in form and "Имя" not in form
    assert "Имя" in site.gm.get("panel/form/join", RUSSIAN).text


def test_hints_suit_their_forms(site):
    assert " 3d." not in site.gm.get("panel/form/wait").text and "90m" not in site.gm.get("panel/form/downtime").text
    assert "one to a box" in unescape(site.gm.get("panel/form/rules%20use").text)
