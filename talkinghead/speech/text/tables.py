"""The lexicon's tables for reading aloud."""

import re
from collections.abc import Iterable
from functools import cache

from talkinghead.resources import lexicon_table


def table(name: str) -> dict[str, str]:
    """Return a table of `lexicon/reading.toml`, from what is written to what is said."""
    return lexicon_table("reading")[name]


def sounds(name: str) -> dict[str, str]:
    """Return a table of `lexicon/sounds.toml`, from spellings to phones."""
    return lexicon_table("sounds")[name]


@cache
def word_set(name: str) -> frozenset[str]:
    """Return one of the word lists of `lexicon/reading.toml`."""
    return frozenset(table("lists")[name].split())


def any_of(choices: Iterable[str]) -> str:
    """Return a pattern that matches the longest of the choices."""
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))
