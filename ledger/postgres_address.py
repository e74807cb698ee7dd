"""A campaign's address on a PostgreSQL server, and keeping its password out of sight."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from ledger.errors import BadInput

# Loose on purpose: a mistyped address must not be taken for a path, which messages quote.
_LOOKS_LIKE_ONE = r"postgres[\w+]*(?::|//)|\w\w:/+[^\s:/]*:\S*@|(?<![^\s?&'\"])(?:ssl)?password\s*="
_SECRET_KEYS = ("password", "sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")
_FORM = (
    r"postgres(?:ql)?://(?:(?P<user>[^:@/?#]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<place>(?:(?:[\w.%-]*|\[[\w:.%]+\])(?::\d{1,5})?(?:,|(?=[/?]|$)))+(?:/[^?@#=&:]*)?)(?:\?(?P<query>[^@#]*))?"
)
_LONGEST = 2_000


def is_address(text: str) -> bool:
    """Whether the text is, or holds, something meant as the address of a server."""
    return ("postgres" in (low := text.lower()) or "@" in low or "=" in low) and bool(re.search(_LOOKS_LIKE_ONE, low))


def check_no_password(word: str) -> None:
    """Refuses text that holds a server's password.

    For anything typed other than as the campaign's place, which a message might quote or an entry keep.
    """
    if re.search(r"(?is)postgres[\w+]*:/*(?:[^\s:/]*:.*@|.*password=)", word):
        raise BadInput(
            "misplaced_address",
            "That text contains a server's password, which must not be stored or shown. Give the server's "
            "address only where you choose the campaign.",
        )


class Address(NamedTuple):
    """Where a campaign is on a server.

    `url` is for libpq, and holds no secret. Without a `campaign`, the database's only one is meant.
    """

    url: str
    secrets: dict[str, str]
    campaign: str | None

    @classmethod
    def parse(cls, text: str) -> "Address":
        found = re.fullmatch(_FORM, text.strip(), re.IGNORECASE) if len(text) <= _LONGEST else None
        if found is None or not text.isprintable():
            raise bad_address()
        try:
            # In an address, unlike in a form, + is no space.
            pairs = parse_qsl((found["query"] or "").replace("+", "%2B"), True, strict_parsing=True, errors="strict")
            secrets = {"password": unquote(found["password"], errors="strict")} if found["password"] else {}
        except ValueError:
            raise bad_address() from None
        options = dict(pairs)
        campaign = options.pop("campaign", None)
        secrets |= {key.lower(): options.pop(key) for key in list(options) if key.lower() in _SECRET_KEYS}
        if any("\0" in value for value in (*secrets.values(), *options.values(), campaign or "")):
            raise bad_address()
        user = f"{found['user']}@" if found["user"] else ""
        query = f"?{urlencode(options, safe='/:,', quote_via=quote)}" if options else ""
        return cls(f"postgresql://{user}{found['place']}{query}", secrets, (campaign or "").strip() or None)

    def __repr__(self) -> str:
        """The address as it may be shown."""
        if self.campaign is None:
            return self.url
        name = re.sub(r"\W", lambda found: quote(found[0]), self.campaign)
        return f"{self.url}{'&' if '?' in self.url else '?'}campaign={name}"


def bad_address() -> BadInput:
    return BadInput(
        "bad_address",
        "The server's address cannot be read. Write it like postgresql://USER@HOST/DATABASE?campaign=NAME,"
        " and percent-encode any @ / # % or & in a password.",
    )
