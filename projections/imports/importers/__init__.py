"""One module for each kind of file that can be imported. See `projections.imports.importer`."""
