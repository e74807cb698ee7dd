"""How people reach a campaign. Holds no game rule."""
