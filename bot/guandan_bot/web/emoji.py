"""Taking the chat's emoji out of what the page is sent, as the page has pictures of its own.

Suits, the marks of wild and level cards, and a team's colour without its name carry meaning, and stay.
"""

import re

# Whatever lies between the isolates is a person's own text: see `markup.isolated`.
_EMOJI = re.compile(
    "(?P<own>\u2068[^\u2069]*\u2069)|🃏(?P<joker>big|small)|[🔴🔵](?=Red|Blue|[红蓝]队|[紅藍]隊)"
    "|(?![♠♥♣♦★☆✓🔴🔵])[↩⌚⌛⏩-⏺▪▫▶◀☀-➿⭐\U0001f000-\U0001faff]\ufe0f? ?"
)


def without_emoji(text: str) -> str:
    """Return the text without our decorative emoji.

    >>> without_emoji("⏳ 🤖Bot 2 played 🃏big")
    'Bot 2 played big joker'
    """
    return _EMOJI.sub(lambda found: found["own"] or (f"{found['joker']} joker" if found["joker"] else ""), text)
