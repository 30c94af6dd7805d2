"""Which of some names a typed word means."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from pps_core.errors import InputError, unknown

JOINS = re.compile(r"(?:[\s_]|(?<=[^\W_])-|-(?!\.?\d))+")  # but not the sign in "turn -90"
GLUED = re.compile(r"(?<=[^\W_])-(?=\d)")  # in "turn-90" it may be either


def fold(word: str) -> str:
    """A spelling that ignores letter case, and whether words are joined by space, - or _."""
    return JOINS.sub("_", word.strip().casefold().replace("\N{MINUS SIGN}", "-"))


def matcher(valid: Iterable[str]) -> Callable[[str], str | None]:
    """`match` for many words, in a time that does not grow with the number of valid ones."""
    exact, cased, folded = set(valid), defaultdict(set), defaultdict(set)
    for name in exact:
        cased[name.casefold()].add(name)
        folded[fold(name)].add(name)

    def find(word: str) -> str | None:
        if word in exact:
            return word
        found = cased[word.casefold()] or folded[fold(word)] | folded[fold(GLUED.sub(" -", word))]
        return next(iter(found)) if len(found) == 1 else None

    return find


def match(word: str, valid: Iterable[str]) -> str | None:
    """The valid word that is spelt just so, or else the only one that `word` loosely spells."""
    words = list(valid)
    return word if word in words else matcher(words)(word)


def one_of(what: str, word: object, valid: Iterable[str]) -> str:
    """The valid word that `word` spells; any other is refused as an unknown `what`."""
    words = list(valid)
    if (found := match(str(word), words)) is None:
        raise InputError(unknown(what, str(word), words))
    return found
