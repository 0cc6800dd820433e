"""The numbers of `lexicon/behaviour.toml` and `lexicon/staging.toml`, a table at a time."""

from functools import cache
from types import SimpleNamespace

from talkinghead.resources import lexicon_table


@cache
def habits(table: str) -> SimpleNamespace:
    return SimpleNamespace(**lexicon_table("behaviour")[table])


@cache
def conventions(table: str) -> SimpleNamespace:
    return SimpleNamespace(**lexicon_table("staging")[table])
