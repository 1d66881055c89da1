"""A file's bytes as text."""

from collections.abc import Sequence

from charset_normalizer import from_bytes

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be")


def decode(content: bytes, encodings: Sequence[str] = UNICODE) -> str | None:
    """None if the content is in none of the encodings."""
    # Tokens and cards look like noise, hence the threshold. It is judged whole, as samples cut UTF-16 in mid-character.
    best = from_bytes(content, cp_isolation=list(encodings), threshold=1, steps=1, chunk_size=len(content)).best()
    return None if best is None else str(best)
