"""An entry whose place is known only roughly."""

import pytest


@pytest.fixture
def played(gm):
    gm("""
        new T --rules 5e-2014
        join Oda --hd 5d8 --con 14 --hp 38
        scene Ford
        damage Oda 3
        wait 1h
        damage Oda 10 --source wolves
        wait 1h
        scene Bridge
        damage Oda 2
    """)
    return gm


def test_it_goes_in_the_first_place_if_all_end_alike(played):
    played("heal Oda 1d2 --after ford --before bridge")
    assert [row["entry"] for row in played.json("log --from ford --to wolves")] == [3, 4, 10, 5, 6]


def test_it_is_refused_with_each_outcome_and_its_command(played):
    said = played("heal Oda 7 --after ford --before bridge", 1).err
    assert "From after #4 (Oda: damage 3) to after #5 (" in said
    assert "Oda HP 25 -> 28" in said
    assert "Oda HP 25 -> 32" in said
    assert "heal Oda 7 --after 4" in said
    assert "heal Oda 7 --after 6" in said
    assert played.json("status")["entries"] == 9


def test_a_correction_is_tried_in_every_place_too(played):
    played("heal Oda 7")
    played("move 10 --after ford --before bridge\namend 10 heal Oda 6 --after ford --before bridge", 1)
    played("move 10 --after wolves --before bridge")
    assert played.character("Oda", "--before bridge")["hp"] == 32


def test_the_stretch_must_run_forwards(played):
    assert "must be over before" in played("heal Oda 1 --after bridge --before ford", 2).err


def test_a_scene_stands_for_a_time(played):
    played("heal Oda 7 --at ford")
    assert played.character("Oda", "--before wolves")["hp"] == 38
