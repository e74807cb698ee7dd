"""What is particular to a campaign on PostgreSQL."""

import socket
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest

from projections.campaign import Campaign
from tests.postgres import PASSWORD


def test_one_database_holds_several_campaigns(gm, on_server):
    gm("new 'Жмых и Ко' --rules e5e")
    assert "?campaign=NAME" in gm("status", 2).err
    assert gm.json(f"-c '{on_server}?campaign=жмых%20и%20ко' status")["rules"] == "e5e"
    assert gm.json(f"-c {on_server}?campaign=T status")["entries"] == 3
    assert "no campaign" in gm(f"-c {on_server}?campaign=U status", 3).err
    assert list(Path().iterdir()) == []


def test_export_and_import_move_a_campaign_either_way(gm, database):
    gm("new T --rules e5e\nnote 'in a file'\nexport out.jsonl")
    gm(f"-c {database} import out.jsonl\n-c {database} note 'on the server'\n-c {database} export back.jsonl")
    assert "1 entry" in gm("import back.jsonl").out
    assert gm.json("verify")["head"] == gm.json(f"-c {database} verify")["head"]


def test_a_lost_or_damaged_mirror_is_fetched_again(gm, on_server):
    mirror = Campaign(on_server).path
    for harm in (mirror.unlink, lambda: mirror.write_bytes(mirror.read_bytes()[:9000])):
        harm()
        assert gm.character("Bran")["hp"] == 49


def test_a_server_that_has_lost_entries_is_not_followed_in_silence(gm, on_server):
    with psycopg.connect(on_server) as connection:
        connection.execute("DELETE FROM restledger_entries WHERE originator_version = 3")
    assert "entry 3" in gm("status", 3).err


def test_verify_reads_the_server_and_not_only_the_mirror(gm, on_server):
    with psycopg.connect(on_server) as connection:
        connection.execute(
            "UPDATE restledger_entries SET state = replace(encode(state, 'escape'), '5000', '6000')::bytea"
            " WHERE originator_version = 2"
        )
    assert gm.json("verify", 1)["fault"]["entry"] == 2


def test_an_open_campaign_outlives_a_restart_of_the_server(gm, on_server, postgres):
    campaign = Campaign(on_server)
    campaign.status()
    postgres.stop()
    try:
        assert "Nothing was recorded" in gm("damage Bran 1", 3).err
    finally:
        postgres.start()
    assert campaign.status().entries == 3


@contextmanager
def cutting_relay(port, cut):
    """Relays to the server. `cut(data)` is asked about all that a client sends: before, after, or never."""

    def pump(source, sink, asks):
        with suppress(OSError):
            while data := source.recv(65536):
                verdict = cut(data) if asks else None
                if verdict:
                    source.shutdown(socket.SHUT_RDWR)
                if verdict == "before":
                    break
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    def accept(listener):
        with suppress(OSError):
            while True:
                opened.extend(pair := (listener.accept()[0], socket.create_connection(("127.0.0.1", port))))
                threading.Thread(target=pump, args=(*pair, True), daemon=True).start()
                threading.Thread(target=pump, args=(*pair[::-1], False), daemon=True).start()

    opened = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        yield listener.getsockname()[1]
        listener.shutdown(socket.SHUT_RDWR)
    for each in opened:
        each.close()


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_connection_lost_at_any_message_loses_and_doubles_nothing(gm, on_server, postgres, when):
    sent = []

    def cut(data):
        # An earlier command's connection says goodbye whenever it is collected.
        if data == b"X\0\0\0\4":
            return None
        sent.append(data)
        return when if len(sent) == fatal else None

    acknowledged, at_commit = 0, None
    with cutting_relay(postgres.port, cut) as port:
        relayed = on_server.replace(str(postgres.port), str(port))
        for fatal in range(1, 200):
            sent.clear()
            result = gm.attempt(f"-c {relayed} damage Mira 1")
            assert result.status in (0, 3), result.text
            acknowledged += result.status == 0
            assert gm.character("Mira")["hp"] == 5000 - acknowledged
            if len(sent) < fatal:
                break
            if b"COMMIT\0" in sent[fatal - 1] and any(b"INSERT" in data for data in sent[:fatal]):
                at_commit = result.status
    assert at_commit == (3 if when == "before" else 0)


def test_no_password_reaches_a_message_an_entry_or_an_export(gm, on_server, postgres):
    said = [gm(f"-c {on_server} {line}").text for line in ("rest short", "rest short", "export all.jsonl", "show 4")]
    in_query = on_server.replace(f":{PASSWORD}", "") + f"?password={PASSWORD}"
    malformed = [on_server.replace("//", "/"), on_server.replace("@", "@@"), f"{on_server}?no=such", f"{on_server}#"]
    wrong = [on_server.replace(PASSWORD, f"{PASSWORD}x"), f"{on_server}_none", f"host=x password={PASSWORD}"]
    lines = [["-c", address, "rest", "short"] for address in (on_server, in_query, *malformed, *wrong)]
    lines += [[on_server], ["status", "-c", on_server], ["note", in_query], ["backup", on_server]]
    for words in lines:
        result = gm.attempt(words)
        assert result.status, words
        said.append(result.text)
    assert PASSWORD not in "".join(said) + Path("all.jsonl").read_text()
    assert PASSWORD.encode() not in Campaign(on_server).path.read_bytes()
