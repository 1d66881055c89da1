"""Small pieces that the records' screens share."""

from guandan_bot.chat.screen import Button, Tap


def tab(label: str, tap: Tap, chosen: bool) -> Button:
    """Old apps show no colour, so the chosen one is ticked too."""
    return Button(f"✓{label}", tap, "primary") if chosen else Button(label, tap)
