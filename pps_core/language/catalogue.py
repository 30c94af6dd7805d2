"""One language's sentences, read from gettext catalogues as they are: nothing is compiled."""

import copy
import gettext
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.lists import format_list
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import format_decimal

from pps_core.errors import InputError
from pps_core.language import BLANK, ENGLISH, Text, capital

SHIPPED = Path(__file__).parent
NAME = "name"  # the gettext context of what stands in study and task files
LINE = re.compile(r'(msg\w+(\[\d+\])?\s*)?"([^"\\]|\\.)*"')
NUMBERED = re.compile(r"(.+ )([A-Z]?\d+|[A-Z])")  # "area 3" is found as "area {number}"


@lru_cache(100)
def locale_of(code: str) -> Locale:
    try:
        return Locale.parse(code.replace("_", "-"), sep="-")
    except (ValueError, UnknownLocaleError):
        raise InputError(f"unknown language {code!r}; use a code such as en, es or pt-BR") from None


class Catalogue:
    """What PPS ships for a language, overlaid with any `<code>.po` in `folder`.

    A regional language such as es-MX falls back on es, and any language on the original wording.
    """

    def __init__(self, code: str, folder: Path | None = None) -> None:
        self.locale = locale_of(code)
        self.code = str(self.locale).replace("_", "-")
        self._sentences: dict[str, Any] = {}  # a plural's entry is its forms and their rule
        self._names: dict[str, str] = {}
        self._unknown: dict[str, str] | None = None
        self.files = [
            path for place in (SHIPPED, folder) if place for path in _files(place, self.locale)
        ]
        for path in self.files:
            self._read(path)

    def spell(self, value: Any) -> str:
        """Any text or number in this language."""
        if isinstance(value, Text):
            return value.through(self)
        if isinstance(value, str):
            return self._name(value)
        return format_decimal(value, locale=self.locale)

    def sentence(self, forms: Sequence[str], count: Any = None) -> str:
        """From an English sentence, or its singular and plural."""
        found = self._sentences.get(forms[0])
        if isinstance(found, tuple):
            translated, rule = found
            form = rule(2 if count % 1 else int(count))  # gettext has no fractions
            return translated[min(form, len(translated) - 1)]
        return found or forms[0 if count == 1 else -1]

    def phrases(self) -> dict[str, str]:
        """The sentences, for a page. A plural's key ends in its CLDR category, such as `|other`."""
        counts = {self.locale.plural_form(n): n for n in (10**6, *range(200, -1, -1))}
        phrases = {key: found for key, found in self._sentences.items() if isinstance(found, str)}
        for key in self._sentences.keys() - phrases.keys():
            phrases |= {f"{key}|{form}": self.sentence([key], n) for form, n in counts.items()}
        return phrases

    def listed(self, parts: Sequence[str]) -> str:
        return format_list(parts, locale="en_GB" if self.code == ENGLISH else self.locale)

    def choose(self, given: Mapping[str, str]) -> str:
        """Of a text's wordings by language, this language's."""
        found = next(filter(None, map(given.get, _serving(given, self.locale)[::-1])), "")
        return found or self._name(next(iter(given.values())))

    def lacking(self, texts: Iterable[str]) -> list[str]:
        """The words of users' files, in these texts, that it can only leave as they are."""
        trial = copy.copy(self)
        unknown: dict[str, str] = {}
        trial._unknown = unknown
        for words in texts:
            trial.spell(words)
        return [words for words in unknown.values() if any(map(str.isalpha, words))]

    def __contains__(self, message: Message) -> bool:
        return _key(message) in (self._names if message.context == NAME else self._sentences)

    def _name(self, words: str) -> str:
        if not self._names and self._unknown is None:
            return words
        key, number = _folded(words), ""
        if key not in self._names and (parts := NUMBERED.fullmatch(key)):
            key, number = parts[1] + "{number}", parts[2]
            if key not in self._names and parts[1].strip() in self._names:  # as "north area 2"
                return f"{self._name(words[: len(parts[1])].strip())} {number}"
        if key not in self._names:
            if self._unknown is not None:
                self._unknown.setdefault(_folded(words), words)
            return words
        found = self._names[key].replace("{number}", number)
        return str(capital(found)) if words[0].isupper() else found

    def _read(self, path: Path) -> None:
        messages = read_messages(path)
        rule = gettext.c2py(messages.plural_expr)
        for message in messages:
            english, forms = _forms(message.id), (*takewhile(bool, _forms(message.string)),)
            if not message.id or message.fuzzy or not forms:
                continue
            if wrong := {*BLANK.findall(english[-1])} ^ {*BLANK.findall(" ".join(forms))}:
                raise InputError(
                    f"{path}, line {message.lineno}: only one of msgid and msgstr has"
                    f" {{{min(wrong)}}}; keep the words in braces as they are"
                )
            if message.context == NAME:
                self._names[_key(message)] = forms[0]
            else:
                self._sentences[_key(message)] = (forms, rule) if message.pluralizable else forms[0]


def read_messages(path: Path) -> Catalog:
    try:
        text = path.read_text(encoding="utf-8-sig")
        _check_quotes(path, text)
        messages = read_po(io.StringIO(text), locale=locale_of(path.stem), abort_invalid=True)
        gettext.c2py(messages.plural_expr)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except (PoFileError, ValueError) as error:
        raise InputError(f"{path}: this is no gettext catalogue ({error})") from None
    return messages


def _check_quotes(path: Path, text: str) -> None:
    """Babel takes whatever stands between a line's first and last characters."""
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if line.startswith(("msg", '"')) and not LINE.fullmatch(line):
            raise InputError(
                f"{path}, line {number}: a quote is missing or stray; put the text between two"
                ' plain quotes, and write any inside it as \\"'
            )


def _files(folder: Path, locale: Locale) -> list[Path]:
    paths = {path.stem: path for path in sorted(folder.glob("*.po")) if path.is_file()}
    return [paths[stem] for stem in _serving(paths, locale)]


def _serving(codes: Iterable[str], locale: Locale) -> list[str]:
    """Those that name a locale or a wider one, in any spelling, with the widest first."""
    parts = {}
    for code in codes:
        with suppress(InputError):
            parts[code] = set(str(locale_of(code)).split("_"))
    serving = (code for code in parts if parts[code] <= set(str(locale).split("_")))
    return sorted(serving, key=lambda code: len(parts[code]))


def _forms(part: Any) -> tuple[str, ...]:
    return (part,) if isinstance(part, str) else tuple(part)


def _key(message: Message) -> str:
    """With gettext's own separator after a context, as the page has it too."""
    english = _forms(message.id)[0]
    if message.context == NAME:
        return _folded(english)
    return f"{message.context}\x04{english}" if message.context else english


def _folded(words: str) -> str:
    return words[:1].lower() + words[1:]
