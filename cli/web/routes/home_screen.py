"""What a phone needs to put a link on its home screen."""

import json

from flask import Blueprint, Response

from cli.web.rendering import address
from cli.web.site_context import campaign_site

ICON_SIZES = (192, 512)

blueprint = Blueprint("home_screen", __name__)


@blueprint.get("/manifest.webmanifest")
def manifest() -> Response:
    icons = [
        {"src": address(f"static/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in ICON_SIZES
    ]
    name = campaign_site().opened.campaign.seen(players=True).info().campaign
    described = {"name": name, "start_url": address(), "scope": address(), "display": "standalone", "icons": icons}
    return Response(json.dumps(described), mimetype="application/manifest+json")
