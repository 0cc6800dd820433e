"""Parts of speech, from the conditional random field that gruut-lang-en ships."""

import string
import threading
from base64 import b64encode
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

_REACH = 2  # the model sees this many words on each side
_LOCK = threading.Lock()  # a crfsuite tagger holds the sequence that it is working on


def tag(words: Sequence[str]) -> list[str]:
    """Return a Penn Treebank tag for each word or punctuation mark."""
    features: list[dict[str, float]] = [{} for _ in words]
    for index, seen in enumerate(features):
        for other in range(max(0, index - _REACH), min(len(words), index + _REACH + 1)):
            seen.update(_features(words[other], other - index))
    features[0]["BOS"] = features[-1]["EOS"] = 1
    with _LOCK:
        return _tagger().tag(features)


@lru_cache(maxsize=4096)
def _features(word: str, offset: int) -> dict[str, float]:
    """The names are those of the model's attributes."""
    values = {
        "bias": 1,
        f"word:{b64encode(word.encode(errors='replace')).decode()}": 1,
        "len(word)": len(word),
        "word.ispunctuation": word in string.punctuation,
        "word.isdigit()": word.isdigit(),
    }
    if word.isascii():
        values |= {
            f"word[:2]:{word[:2]}": 1,
            f"word[-2:]:{word[-2:]}": 1,
            f"word[-3:]:{word[-3:]}": 1,
        }
    prefix = f"{offset:+d}:" if offset else ""
    return {prefix + name: float(value) for name, value in values.items()}


@cache
def _tagger() -> Any:
    import pycrfsuite
    from gruut_lang_en import get_lang_dir

    tagger = pycrfsuite.Tagger()
    tagger.open(str(get_lang_dir() / "pos" / "model.crf"))
    return tagger
