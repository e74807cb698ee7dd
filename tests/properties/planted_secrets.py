"""Campaigns with a marked word in every text of every kind of event, hidden by one route or another.

The events are made from their schemas, so a new kind or field is covered without a word here. They are entered as an
export, which lets in what no command would record today, such as an older version.
"""

from io import BytesIO

import msgspec
from pydantic import TypeAdapter

from ledger import events, game_order
from ledger.entry import Entry, canonical_json
from projections.campaign import Campaign
from projections.engine.rules.loading import load_rules

MARK = "zqmark"
PARTY = ["Mira", "Bran"]
FACTS = [kind for kind in events.EVENT_TYPES.values() if not issubclass(kind, events.Correction | events.New)]

# These must name characters, so they take no mark.
_KEYS = {"who", "party", "half", "tended", "in_armor", "watch", "actor", "on"}
_SHEET = {"dice": [[5, 8]], "con": 14, "max_hp": 400}


class Ledger:
    """Entries in the making."""

    def __init__(self, rng):
        self.rng, self.entries, self.minute, self.marks = rng, [], 480, []
        self.add(events.New, format=events.FORMAT_VERSION, name="T", rules=_rules())
        for name in PARTY:
            self.add(events.Join, who=[name], name=name, **_SHEET)

    def add(self, kind, **fields):
        number = len(self.entries) + 1
        event = kind(**{"at": self.minute, "order": game_order.as_recorded(number), **fields})
        self.minute = max(self.minute, event.end)
        stored = msgspec.json.decode(msgspec.json.encode(events.stored_form(event)))
        entry = Entry(number, kind.topic, stored, "2026-01-01T00:00:00Z", format=events.FORMAT_VERSION)
        entry.typed = entry.origin = str(fields) if MARK in str(fields) else ""
        entry.hash = entry.hash_after(self.entries[-1].hash if self.entries else "")
        self.entries.append(entry)
        return number

    def campaign(self, path):
        campaign = Campaign(path)
        campaign.restore(BytesIO(b"".join(canonical_json(entry) + b"\n" for entry in self.entries)))
        return campaign

    def mark(self):
        self.marks.append(f"{MARK}{len(self.marks)}x")
        return self.marks[-1]

    def planted(self, kind):
        """The fields of an event of this kind, with a new mark in each text."""
        fields = {"who": [self.rng.choice(PARTY)]}
        schema = TypeAdapter(kind).json_schema()
        for name, field in schema["properties"].items():
            if name not in {"at", "order", "woke", "secret", *_KEYS}:
                value = self._value(field, schema.get("$defs", {}))
                if name in schema["required"] or MARK in str(value):
                    fields[name] = value
        if issubclass(kind, events.Adoption):
            texts = {"name": self.mark(), "title": self.mark(), "options_in_use": [self.mark()]}
            rules = _rules() | texts | {"exhaustion_effects": [self.mark()] * 5}
            rules["rulings"] = {key: self.mark() for key in rules["rulings"]}
            rules["effects"] = {self.mark(): {"russian": self.mark(), "resist": [self.mark()]}}
            rules["rests"]["short"]["aliases"] = [self.mark()]
            fields |= {"who": [], "rules": rules}
        elif issubclass(kind, events.Join):
            name = f"Guest{len(self.entries)}"
            fields |= {"who": [name], "name": name, **_SHEET}
        elif issubclass(kind, events.Afflict | events.Cure):
            fields["affliction"] = self.rng.choice(["disease", "poison", "injury"])
        elif issubclass(kind, events.Effect):
            working = {"max_bonus": "5", "temp_hp": "1", "form_hp": "3", "stays_at": "1", "die_heals": "faces"}
            fields |= working | {"hours": "", "minutes": self.rng.choice([None, 30])}
            if issubclass(kind, events.Cast):
                fields |= {"actor": fields["who"][0], "on": fields["who"], "slot": "none", "concentration": True}
        elif issubclass(kind, events.Rest | events.Camp):
            fields["rest"] = "short"
        elif issubclass(kind, events.Downtime):
            fields["minutes"] = 1440
        return fields

    def _value(self, field, definitions):
        if "$ref" in field:
            return self._value(definitions[field["$ref"].rpartition("/")[2]], definitions)
        if "anyOf" in field:
            return self._value(field["anyOf"][0], definitions)
        if "enum" in field:
            return self.rng.choice(field["enum"])
        match field.get("type"):
            case "string":
                # Dice take no words.
                return "" if "pattern" in field else self.mark()
            case "integer" | "number":
                return 2
            case "array":
                return [self._value(each, definitions) for each in field.get("prefixItems") or [field["items"]]]
            case "boolean":
                return False
            case "object" if "maxLength" in field.get("propertyNames", {}):
                return {self.mark(): self._value(field["additionalProperties"], definitions)}
            case "object":
                return {name: self._value(each, definitions) for name, each in field.get("properties", {}).items()}
        return None

    def carry_on(self, kind, number, fields):
        """Entries that are not secret themselves, and take up the names and texts of this one."""
        who = fields["who"]
        if issubclass(kind, events.Afflict):
            self.add(events.Rest, who=who, rest="long", minutes=480)
            named = self.rng.choice(["", fields["name"].upper()])
            self.add(events.Cure, who=who, affliction=fields["affliction"], name=named)
        elif issubclass(kind, events.Ability):
            self.add(events.Use, who=who, name=fields["name"].upper())
            self.add(events.Use, who=who, name=fields["name"], count=9)
            self.add(events.Ability, who=who, name=fields["name"], uses=3, per="short")
            self.add(events.Rest, who=who, rest="short", minutes=60)
            self.add(events.Regain, who=who, name=fields["name"])
            self.add(events.Claim, who=who, values={}, left={fields["name"]: 9})
            self.add(events.Set, who=who, left={fields["name"]: 1})
        elif issubclass(kind, events.Effect):
            self.add(events.SpendWithoutRest, who=who, dice=[(8, 1)])
            self.add(events.Damage, who=who, amount=4, type="cold")
            self.add(events.Wait, who=who, minutes=60)
            self.add(events.Effect, who=who, name=fields["name"].upper(), max_bonus="9")
            self.add(events.Afflict, who=who, affliction="drain")
            if self.rng.random() < 0.5:
                self.add(events.End, who=who, name=fields["name"])
        elif issubclass(kind, events.Sheet):
            self.add(events.Use, who=who, name=fields["abilities"][0]["name"])
            self.add(events.Sheet, who=who, resist=[], immune=["fire"], vulnerable=fields["vulnerable"])
        elif issubclass(kind, events.Camp):
            texts = {"note": fields["note"], "force": fields["force"]}
            self.add(events.Rest, who=who, rest="short", minutes=60, camp=number, **texts)
        elif issubclass(kind, events.Leave):
            self.add(events.Join, who=who)

    def correct(self, kind, target, **fields):
        """A correction that is not secret itself, with a mark in its note."""
        at = self.entries[target - 1].event["at"]
        return self.add(kind, at=at, targets=[target], note=self.mark(), **fields)

    def amend(self, target, fact, fields, kind=events.Amend, **own):
        place = {key: self.entries[target - 1].event[key] for key in ("at", "order")}
        return self.correct(kind, target, type=fact.topic, event=place | fields, **own)


def _rules():
    return msgspec.json.decode(msgspec.json.encode(load_rules("zhmykh", ())))


def _recorded_secret(ledger, kind, number, fields):
    pass


def _undone(ledger, kind, number, fields):
    ledger.correct(events.Undo, number)


def _undone_redone_and_moved(ledger, kind, number, fields):
    undo = ledger.correct(events.Undo, number)
    ledger.correct(*ledger.rng.choice([(events.Redo, number), (events.Undo, undo)]))
    place = ledger.entries[number - 1].event
    ledger.correct(events.Move, number, places=[(place["at"], place["order"])])


def _revealed_and_that_undone(ledger, kind, number, fields):
    ledger.correct(events.Undo, ledger.amend(number, kind, fields))


def _amended(ledger, kind, number, fields):
    ledger.amend(number, kind, fields | {"secret": True})


def _by_a_secret_amendment(ledger, kind, number, fields):
    ledger.amend(number, kind, fields, ledger.rng.choice([events.Amend, events.AmendV1]), secret=True)


def _retyped_twice(ledger, kind, number, fields):
    ledger.amend(number, kind, ledger.planted(kind))
    ledger.amend(number, events.Note, {"text": ledger.mark(), "secret": True})


# Whether the entry is recorded as secret, and what is then done to it.
ROUTES = {
    route.__name__.strip("_"): (secret, route)
    for secret, route in [
        (True, _recorded_secret),
        (True, _undone),
        (True, _undone_redone_and_moved),
        (True, _revealed_and_that_undone),
        (False, _amended),
        (False, _by_a_secret_amendment),
        (False, _retyped_twice),
    ]
}


def planted_ledger(rng, route):
    ledger = Ledger(rng)
    secret, hide = ROUTES[route]
    planted = []
    for kind in rng.sample(FACTS, len(FACTS)):
        fields = ledger.planted(kind)
        planted.append((kind, ledger.add(kind, secret=secret, **fields), fields))
        ledger.carry_on(*planted[-1])
    ledger.add(events.Damage, who=PARTY, amount=12, source="wolves")
    ledger.add(events.Claim, who=["Mira"], values={"hp": 7})
    for each in planted:
        hide(ledger, *each)
    return ledger
