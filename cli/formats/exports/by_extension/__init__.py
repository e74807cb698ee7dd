"""The formats of export. Each module is named after its extension, and defines an `EXPORTER`."""
