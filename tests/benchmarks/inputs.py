"""Writes a campaign out as what a GM would bring: a script, and a log in CSV and XLSX. Prints their paths."""

import csv
import json
import random
import sys
from itertools import islice
from pathlib import Path

import xlsxwriter

from ledger.clock import DAY, time_text
from projections.campaign import Campaign
from tests.benchmarks.campaigns import PARTY, SOURCES

LONGEST_WORKBOOK = 100_000


def log_rows(rng):
    for day in range(10**9):
        for hour in (9, 14):
            for minute in range(6):
                name, amount = rng.choice(list(PARTY)), rng.randint(1, 15)
                yield [time_text(day * DAY + hour * 60 + minute), name, "damage", amount, rng.choice(SOURCES)]
                yield [time_text(day * DAY + hour * 60 + minute), name, "heal", amount, ""]
        yield [time_text(day * DAY + 15 * 60), "party", "short rest", "", ""]
        yield [time_text(day * DAY + 19 * 60), "party", "meal", "", ""]
        yield [time_text(day * DAY + 22 * 60), "party", "long rest", "", ""]


def write(campaign, folder, size):
    script, party = folder / "script.txt", folder / "party.txt"
    with script.open("w", encoding="utf-8") as file, Campaign(campaign).store.opened(write=False) as entries:
        file.writelines(f"{entry.typed}\n" for entry in entries.between(1, size))
    with script.open(encoding="utf-8") as file:
        party.write_text("".join(islice(file, len(PARTY) + 1)), encoding="utf-8")
    rows = [["When", "Who", "What", "Amount", "Note"], *islice(log_rows(random.Random(1)), size)]
    logs = {"csv": folder / "log.csv"}
    with logs["csv"].open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    if size <= LONGEST_WORKBOOK:
        logs["xlsx"] = folder / "log.xlsx"
        with xlsxwriter.Workbook(logs["xlsx"]) as workbook:
            sheet = workbook.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return {"script": script, "party": party, "logs": logs}


if __name__ == "__main__":
    print(json.dumps(write(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])), default=str))
