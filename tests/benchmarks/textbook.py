"""The yardstick for replay: one aggregate with trivial event methods, loaded by `repository.get`.

python textbook.py FILE [EVENTS]     with EVENTS, writes that many; without, loads them
"""

import sys
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class Party(Aggregate):
    @staticmethod
    def create_id():
        return UUID(int=1)

    def __init__(self):
        self.hp = 0

    @event("Damaged")
    def damage(self, who, amount):
        self.hp -= amount

    @event("Healed")
    def heal(self, who, amount):
        self.hp += amount


if __name__ == "__main__":
    application = Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": sys.argv[1]})
    if len(sys.argv) > 2:
        party = Party()
        for index in range(int(sys.argv[2]) - 1):
            (party.heal if index % 3 else party.damage)("Mira", index % 20)
        application.save(party)
    else:
        application.repository.get(Party.create_id())
    application.close()
