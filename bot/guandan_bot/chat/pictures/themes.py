"""The looks of the cards and the table. Players own themes by id, so an id never changes."""

from typing import Literal

from msgspec import Struct

Colour = tuple[int, int, int]


def rgb(code: int) -> Colour:
    return code >> 16, code >> 8 & 255, code & 255


def mix(base: Colour, tint: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, tint, strict=True))
    return red, green, blue


WHITE, BLACK, GOLD, BROWN = rgb(0xFFFFFF), rgb(0x000000), rgb(0xFFCE3D), rgb(0x4A2C00)
MEDALS = (GOLD, rgb(0xDDE3EA), rgb(0xE5A56C), rgb(0x9AA3AD))


class Theme(Struct, frozen=True, kw_only=True):
    # At the centre and at the rim.
    table: tuple[Colour, Colour]
    motif: Literal["lattice", "mountains", "lanterns", "stars", "waves"]
    trim: Colour
    panel: Colour
    text: Colour
    accent: Colour
    face: Colour
    edge: Colour
    # ♠ ♥ ♣ ♦
    suits: tuple[Colour, Colour, Colour, Colour]
    level_face: Colour = rgb(0xFFF1BE)
    teams: tuple[Colour, Colour] = (rgb(0xDC3B36), rgb(0x2672DB))


THEMES = {
    "classic": Theme(
        table=(rgb(0x22885A), rgb(0x0B482F)),
        motif="lattice",
        trim=rgb(0x7DBE96),
        panel=rgb(0x0A3825),
        text=rgb(0xF2F8F1),
        accent=GOLD,
        face=WHITE,
        edge=rgb(0x8D9891),
        suits=(rgb(0x17191E), rgb(0xD21F26)) * 2,
    ),
    "ink": Theme(
        table=(rgb(0xF1EADA), rgb(0xD9CFB8)),
        motif="mountains",
        trim=rgb(0x4A4C4B),
        panel=rgb(0xFAF6EB),
        text=rgb(0x26282A),
        accent=rgb(0xB5301F),
        face=rgb(0xFEFCF6),
        edge=rgb(0x45443F),
        suits=(rgb(0x1C1C1C), rgb(0xBA2C1B)) * 2,
        teams=(rgb(0xBF3B2A), rgb(0x2D5C94)),
    ),
    "festival": Theme(
        table=(rgb(0xB3161D), rgb(0x66070F)),
        motif="lanterns",
        trim=rgb(0xF2C25B),
        panel=rgb(0x4C060C),
        text=rgb(0xFFF0CF),
        accent=GOLD,
        face=rgb(0xFFFBF2),
        edge=rgb(0xC08A24),
        suits=(rgb(0x261512), rgb(0xCE141C)) * 2,
        level_face=rgb(0xFFEBB0),
        teams=(rgb(0xE8402F), rgb(0x2672DB)),
    ),
    "night": Theme(
        table=(rgb(0x1A2140), rgb(0x080A17)),
        motif="stars",
        trim=rgb(0x56639E),
        panel=rgb(0x202848),
        text=rgb(0xE8ECFA),
        accent=rgb(0x6FE0D2),
        face=rgb(0x2B3355),
        edge=rgb(0x7C88BC),
        suits=(rgb(0xF1F4FF), rgb(0xFF8088)) * 2,
        level_face=rgb(0x54482F),
        teams=(rgb(0xD6404B), rgb(0x3277E0)),
    ),
    "porcelain": Theme(
        table=(rgb(0xF3F8FD), rgb(0xCCDDF1)),
        motif="waves",
        trim=rgb(0x1F4C9F),
        panel=WHITE,
        text=rgb(0x15316B),
        accent=rgb(0x1F56B8),
        face=WHITE,
        edge=rgb(0x2A56A8),
        suits=(rgb(0x151A28), rgb(0xD2222D), rgb(0x0E7D3C), rgb(0x1659D1)),
        teams=(rgb(0xD23A3A), rgb(0x1F56B8)),
    ),
}


def theme_of(name: str) -> Theme:
    return THEMES.get(name, THEMES["classic"])
