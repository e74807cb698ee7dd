"""Character sheets in JSON. It takes any JSON that no other importer knows, and says what is wrong with it."""

from projections.imports.importer import Importer
from projections.imports.sheets import sheets_in_file

IMPORTER = Importer(
    lambda source: source.opens_like_json() or source.path.suffix.lower() == ".json",
    lambda source: sheets_in_file(source.content(), source.path),
    rank=2,
)
