"""Servers that others have set up, and a mirror that cannot be written."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from projections import requests
from projections.campaign import Campaign
from tests.postgres import PASSWORD
from tests.processes import fills_the_disk, with_room_for


def sql(address, statements):
    with psycopg.connect(address, autocommit=True) as connection:
        cursor = connection.execute(statements)
        return cursor.description and cursor.fetchall()


def user_with_own_schema(database):
    name = f"gm_{secrets.token_hex(4)}"
    sql(database, f"CREATE USER {name} PASSWORD '{PASSWORD}'; CREATE SCHEMA AUTHORIZATION {name}")
    return name, database.replace("//gm:", f"//{name}:")


def test_the_table_alone_is_enough(gm, on_server):
    sql(on_server, "DROP TYPE IF EXISTS stored_event_text")
    gm("damage Bran 9")
    assert gm.json("verify")["entries"] == 4


@pytest.mark.parametrize("schema", ["Cormyr", "our.World 2", "Жмых"])
def test_any_name_of_a_schema(gm, database, schema):
    sql(
        database, f'CREATE SCHEMA "{schema}"; ALTER DATABASE {database.rpartition("/")[2]} SET search_path = "{schema}"'
    )
    gm(f"-c {database} new T --rules e5e\n-c {database} note hello")
    assert sql(database, f'SELECT count(*) FROM "{schema}".restledger_entries') == [(2,)]


@pytest.mark.parametrize("first_has_a_schema", [False, True])
def test_a_second_gm_with_a_schema_of_their_own_shares_the_table(gm, database, first_has_a_schema):
    schema, first = user_with_own_schema(database) if first_has_a_schema else ("public", database)
    name, second = user_with_own_schema(database)
    gm(f"-c {first} new T --rules e5e")
    sql(first, f"GRANT USAGE ON SCHEMA {schema} TO {name}; GRANT SELECT ON restledger_entries TO {name}")
    assert "Ask its owner" in gm(f"-c {second} note hello", 3).err
    sql(first, f"GRANT INSERT ON restledger_entries TO {name}")
    gm(f"-c {second} note hello\n-c {second} new U --rules e5e")
    assert sql(first, "SELECT count(*) FROM restledger_entries") == [(3,)]


def test_a_chosen_search_path_keeps_worlds_apart(gm, on_server):
    sql(on_server, "CREATE SCHEMA other")
    gm(f"-c {on_server}?options=-csearch_path%3Dother new T --rules e5e")
    assert sql(on_server, "SELECT count(*) FROM other.restledger_entries") == [(1,)]


def test_behind_a_transaction_pooler(gm, pooled_database):
    gm(f"-c {pooled_database} new T --rules e5e")

    def write(_writer):
        campaign = Campaign(pooled_database)
        return [campaign.record(requests.Note("hello")).entry for _ in range(8)]

    with ThreadPoolExecutor(3) as pool:
        assert sorted(number for own in pool.map(write, range(3)) for number in own) == list(range(2, 26))
    assert gm.json(f"-c {pooled_database} verify")["ok"]
    assert sql(pooled_database, "SHOW lock_timeout") == [("0",)]


@fills_the_disk
@pytest.mark.parametrize("kilobytes", [0, 33, 45, 70, 500])
@pytest.mark.parametrize("line", ["damage Mira 1", "run long.txt", "import long.csv", "new U --rules e5e"])
def test_with_a_full_mirror_a_command_fails_only_if_the_server_has_nothing_of_it(gm, on_server, line, kilobytes):
    Path("long.txt").write_text(f"note {'x' * 5000}\n" * 5)
    Path("long.csv").write_text("when,who,what,amount\n" + "day 1 09:00,Mira,heal,1\n" * 50)
    done = gm.process(*line.split(), **with_room_for(kilobytes * 1000))
    [(rows,)] = sql(on_server, "SELECT count(*) FROM restledger_entries")
    assert done.returncode == (0 if rows > 3 else 3), done.stderr
    [(name,)] = sql(on_server, "SELECT max(originator_id) FROM restledger_entries")
    assert gm.json(f"-c {on_server}?campaign={name} verify")["ok"]
