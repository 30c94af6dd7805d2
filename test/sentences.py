"""Every sentence that the source marks for translation, and a pseudo-language made of them."""

import re
from functools import cache
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from pps_core.language.catalogue import SHIPPED, read_messages

ROOT = Path(__file__).parents[1]
KEYWORDS = {"say": None, "say_count": (1, 2), "sayCount": (1, 2), "sayIn": ((1, "c"), 2)}
PSEUDO = "el"  # our sentences in Greek letters, so that a Latin one is a sentence that got past
GREEK = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "αβψδεφγηιξκλμνοπϙρστθωςχυζΑΒΨΔΕΦΓΗΙΞΚΛΜΝΟΠϘΡΣΤΘΩϚΧΥΖ",
)


@cache
def marked():
    """(context, English) of each."""
    methods = [("**.py", "python"), ("**.js", "javascript")]
    found = (
        entry
        for package in ("pps_core", "pps_ros")
        for entry in extract_from_dir(str(ROOT / package), methods, keywords=KEYWORDS)
    )
    return list(dict.fromkeys((context, english) for _, _, english, _, context in found))


def greek(words):
    return re.sub(r"\{\w+\}|.", lambda m: m[0] if m[0][1:] else m[0].translate(GREEK), words)


def write_pseudo_language(folder):
    """It has what the shipped Spanish has, and no more."""
    messages = Catalog(PSEUDO)
    for message in list(read_messages(SHIPPED / "es.po"))[1:]:
        forms = tuple(map(greek, message.id)) if message.pluralizable else greek(message.id)
        messages.add(message.id, forms, context=message.context)
    with (folder / f"{PSEUDO}.po").open("wb") as file:
        write_po(file, messages)


def english_in(texts):
    """Those that hold Latin letters, other than a unit, a badge or the letter in a name."""
    return sorted({text for text in texts if re.search("[A-Za-z]{2}", text)})
