"""Players who keep their own numbers: what their links allow, their page, and what the GM is shown of it."""
