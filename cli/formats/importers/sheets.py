"""Character sheets in JSON. It takes any JSON that no other importer knows, and says what is wrong with it."""

from cli.formats.importer import Importer
from cli.formats.sheets import sheets_in
from ledger.json_file import parse_json

IMPORTER = Importer(
    lambda source: source.opens_like_json() or source.path.suffix.lower() == ".json",
    lambda source: sheets_in(parse_json(source.content(), source.path), source.path),
    rank=2,
)
