"""Rule sets as data: their model, their formulas, and the bundled files."""
