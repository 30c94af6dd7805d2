"""How IDs are compared, and how a card's code is checked without being kept."""

import re
import secrets
import unicodedata
from hashlib import sha256

CARD_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none looks like another
CARD_LENGTH = 12  # which gives 58 bits


def folded(participant: str) -> str:
    """An ID without what nobody would tell two people apart by: case, width, and unseen marks."""
    letters = unicodedata.normalize("NFKC", participant).casefold()
    return " ".join("".join(c for c in letters if unicodedata.category(c) != "Cf").split())


def is_pilot(participant: str, prefix: str, training: bool) -> bool:
    """Workers type their names, so in a training only a number may follow the prefix."""
    rest = r"[\W_]*\d*" if training else ".*"
    return bool(re.fullmatch(re.escape(folded(prefix)) + rest, folded(participant)))


def new_code() -> str:
    return "".join(secrets.choice(CARD_LETTERS) for _ in range(CARD_LENGTH))


def hashed(code: str, salt: str = "") -> str:
    """A card's code as it is stored: `salt:hash`."""
    salt = salt or secrets.token_hex(16)
    return f"{salt}:{sha256((salt + code).encode(errors='replace')).hexdigest()}"


def is_among(code: str, cards: str) -> bool:
    """`cards` are hashed codes, parted by spaces."""
    return any(
        secrets.compare_digest(hashed(code, card.partition(":")[0]), card) for card in cards.split()
    )
