"""Text from outside: decoding a file's bytes, and folding typed words into one spelling."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from charset_normalizer import from_bytes
from opencc import OpenCC

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be")
# The variation selectors and the keycap of ♥️ and 5️⃣.
_EMOJI_MARKS = "\ufe0e\ufe0f\u20e3"


def decode(content: bytes, encodings: Sequence[str] = UNICODE) -> str | None:
    """Return the content as text, or None if it is in none of the encodings."""
    # Tokens and cards look like noise, hence the threshold. It is judged whole, as samples cut UTF-16 in mid-character.
    best = from_bytes(content, cp_isolation=list(encodings), threshold=1, steps=1, chunk_size=len(content)).best()
    return None if best is None else str(best)


def fold(text: str, *, keep_case: bool = False) -> str:
    """Return the text in the form that word lists use: NFKC, lower case, simplified Chinese, and nothing invisible.

    >>> fold("對Ｋ")
    '对k'
    """
    normal = unicodedata.normalize("NFKC", text)
    plain = "".join(c for c in normal if c not in _EMOJI_MARKS and unicodedata.category(c) not in ("Cf", "Cs"))
    if not plain.isascii():
        plain = _simplifier().convert(plain)
    return plain if keep_case else plain.lower()


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
