"""Small games, written as Foundry and Fantasy Grounds write theirs.

`python -m tests.games` writes fixtures/foundry-world again, with LevelDB itself.
"""

import json
import shutil
from html import escape
from pathlib import Path

FIXTURE = Path(__file__).parents[1] / "fixtures" / "foundry-world"
# Noon on 7 March 2024, so that the evening has one date in every time zone but the furthest.
FIRST_EVENING = 1_709_812_800
WEEK = 7 * 86_400


def actor(name, *, level=3, die=8, con=14, maximum=24, hp=None, used=0, kind="character", **more):
    hit_points = {"value": maximum if hp is None else hp, "max": maximum, "temp": 0}
    system = {"abilities": {"con": {"value": con}}, "attributes": {"hp": hit_points}, "traits": more.pop("traits", {})}
    own_class = {"levels": level, "hitDice": f"d{die}", "hitDiceUsed": used}
    items = [{"_id": "class", "name": "Cleric", "type": "class", "system": own_class}]
    return {"_id": f"id{name}", "name": name, "type": kind, "system": system, "items": items, "effects": []} | more


class Chat:
    """Messages a minute apart, unless `after` gives the seconds."""

    def __init__(self, start=FIRST_EVENING):
        self.messages, self.seconds, self.game_minute = [], start, None

    def say(self, who, content="", flags=None, after=60, **more):
        self.seconds += after
        flags = dict(flags or {})
        if self.game_minute is not None:
            flags["foundryvtt-simple-calendar"] = {"sc-timestamps": {"timestamp": 60 * self.game_minute}}
        speaker = {"actor": f"id{who}", "alias": who} if who else {}
        # Foundry's ids are random, so their order is not that of the messages.
        key = f"m{len(self.messages) * 7919 % 100_003:06}"
        message = {"_id": key, "timestamp": self.seconds * 1000, "speaker": speaker, "content": content, "flags": flags}
        self.messages.append(message | more)
        return self

    def card(self, who, old, new, *, temp=(0, 0), heading="HP Updated", kind="fire", rolled=None, **more):
        applied = old - new + temp[0] - temp[1]
        item = {"appliedDamage": applied, "damageDetail": [[{"damage": rolled or abs(applied), "type": kind}], None]}
        row = {"actorUuid": more.pop("uuid", f"Actor.id{who}"), "oldHP": old, "newHP": new, "damageItem": item}
        row |= {"oldTempHP": temp[0], "newTempHP": temp[1]}
        content = (
            f"<table><tr><th>{heading}</th></tr></table>" if heading else '<div class="midi-qol-player-damage-card">'
        )
        return self.say(more.pop("by", ""), content, {"midiqol": {"undoDamage": [row]}}, **more)

    def logged(self, who, old, new, *, value="hp", revert=False, **more):
        changes = [{"id": value, "old": old, "new": new, "diff": new - old}]
        return self.say(who, "", {"damage-log": {"changes": changes, "revert": revert}}, **more)

    def roll(self, who, kind, faces, shown, total, **more):
        die = {"faces": faces, "results": [{"result": 1, "active": False}, {"result": shown, "active": True}]}
        rolls = [json.dumps({"total": total, "terms": [{"rolls": [{"terms": []}, {"terms": [die]}]}]})]
        return self.say(who, "", {"dnd5e": {"roll": {"type": kind}}}, rolls=rolls, **more)

    def rest(self, who, kind, rest_of_sentence="", **more):
        return self.say(who, f"{who} takes a {kind} rest{rest_of_sentence}.", flavor=f"{kind.title()} Rest", **more)

    def next_week(self):
        self.seconds += WEEK
        return self


def write_manifest(root, system="dnd5e", version="3.3.1"):
    (root / "data").mkdir(parents=True, exist_ok=True)
    (root / "world.json").write_text(json.dumps({"title": "Saltmarsh", "system": system, "systemVersion": version}))


def write_world(chat, actors, root="world", **manifest):
    """In JSON lines, as up to Foundry 10."""
    root = Path(root)
    write_manifest(root, **manifest)
    for name, documents in ("messages", chat.messages), ("actors", actors):
        (root / "data" / f"{name}.db").write_text("".join(json.dumps(each) + "\n" for each in documents))
    return root


def put_messages(database, messages):
    for message in messages:
        database.put(f"!messages!{message['_id']}".encode(), json.dumps(message).encode())


def put_actors(database, actors):
    for each in actors:
        with database.write_batch() as batch:
            for item in each["items"]:
                batch.put(f"!actors.items!{each['_id']}.{item['_id']}".encode(), json.dumps(item).encode())
            stored = each | {"items": [item["_id"] for item in each["items"]]}
            batch.put(f"!actors!{each['_id']}".encode(), json.dumps(stored).encode())


def saltmarsh():
    """Two evenings. Mira gains a level between them, and someone edits Bran's HP by hand."""
    chat = Chat().rest("Mira", "long").rest("Bran", "long")
    chat.card("Mira", 17, 9, whisper=["gm"]).card("Mira", 17, 9, heading="", by="Ogre", after=0).card("Ogre", 59, 40)
    chat.card("Bran", 31, 20, kind="slashing").card("Bran", 14, 0, kind="slashing").roll("Bran", "death", 20, 12, 12)
    chat.card("Bran", 0, 6, kind="healing").card("Mira", 9, 2, heading="HP Not Updated")
    chat.roll("Mira", "hitDie", 8, 4, 6).rest("Mira", "short", " spending 1 Hit Dice to recover 6 Hit Points")
    chat.rest("Bran", "short").rest("Mira", "long", " and recovers 2 Hit Points and 1 Hit Dice")
    chat.rest("Bran", "long", " and recovers 25 Hit Points")
    chat.next_week().card("Mira", 24, 19).card("Bran", 31, 27)
    party = [actor("Mira", hp=19), actor("Bran", die=10, con=16, maximum=31, hp=27, traits={"dr": {"value": ["fire"]}})]
    return chat, [*party, actor("Ogre", kind="npc", maximum=59), actor("Spare")]


def write_fixture():
    """Tables, a log with a record of several blocks, and messages deleted from both."""
    import plyvel

    shutil.rmtree(FIXTURE, ignore_errors=True)
    write_manifest(FIXTURE)
    (FIXTURE / ".gitattributes").write_text("* -text\n")
    chat, actors = saltmarsh()
    mistakes = [each | {"_id": f"gone{index}"} for index, each in enumerate(Chat().card("Mira", 17, 1).messages * 2)]
    with plyvel.DB(str(FIXTURE / "data" / "messages"), create_if_missing=True, block_size=1024) as database:
        put_messages(database, [*chat.messages[:9], *mistakes])
        database.delete(b"!messages!gone0")
        database.compact_range()
        put_messages(database, [*Chat().say("", "A long tale. " * 3000, _id="tale").messages, *chat.messages[9:]])
        database.delete(b"!messages!gone1")
    with plyvel.DB(str(FIXTURE / "data" / "actors"), create_if_missing=True) as database:
        put_actors(database, actors)
        database.compact_range()
    for diary in FIXTURE.glob("data/*/LOG*"):
        diary.unlink()


def chat_log(text):
    """A line that is a date begins a session."""
    lines = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line[:4].isdigit():
            lines.append(f'<a name="{line}" /><b>Session started at {line} / 12:00</b>')
        else:
            lines.append(f'<font color="#660066">{escape(line).replace("&gt;", "&#62;")}</font><br />')
    return "\n".join(lines) + "\n"


def entries(gm, *kinds):
    """The stored entries of these kinds, as recorded."""
    gm("export entries.jsonl --overwrite")
    rows = map(json.loads, Path("entries.jsonl").read_text(encoding="utf-8").splitlines())
    return [row for row in rows if not kinds or row.get("type", "").partition(".")[0] in kinds]


def problems(gm):
    return [(each["who"], each["code"]) for each in json.loads(gm.attempt("audit --json").out)["problems"]]


if __name__ == "__main__":
    write_fixture()
