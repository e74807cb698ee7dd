"""Character sheets in JSON. It takes any JSON that no other importer knows, and says what is wrong with it."""

from cli.formats.importer import Importer
from cli.formats.sheets import sheets_in_file

IMPORTER = Importer(
    lambda source: source.opens_like_json() or source.path.suffix.lower() == ".json",
    lambda source: sheets_in_file(source.content(), source.path),
    rank=2,
)
