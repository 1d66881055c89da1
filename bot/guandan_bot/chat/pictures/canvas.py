"""One picture in the making."""

from io import BytesIO

from PIL import Image, ImageDraw

from guandan_bot.chat.pictures.shapes import fill_rounded, lettering, shape
from guandan_bot.chat.pictures.tables import WIDTH, table
from guandan_bot.chat.pictures.themes import BROWN, MEDALS, WHITE, Colour, Theme, mix

MARGIN = 32
INNER = WIDTH - 2 * MARGIN
# The share of a mask that lies left of its x.
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

# Loads the encoder now, so that the first picture does not wait for it.
Image.preinit()


class Canvas:
    """A picture being drawn. Signs and text are placed by their middle, boxes by their top left corner."""

    def __init__(self, theme: Theme, height: int) -> None:
        self.theme = theme
        self.image = table(theme).crop((0, 0, WIDTH, height))
        ImageDraw.Draw(self.image).rectangle((12, 12, WIDTH - 13, height - 13), outline=theme.trim, width=3)

    def stamp(self, mask: Image.Image, x: float, y: float, colour: Colour, align: float = CENTRE) -> None:
        self.image.paste(colour, (round(x - mask.width * align), round(y - mask.height / 2)), mask)

    def sign(self, name: str, x: float, y: float, size: float, colour: Colour) -> None:
        self.stamp(shape(name, round(size)), x, y, colour)

    def text(
        self, text: str, x: float, y: float, size: float, colour: Colour, align: float = CENTRE, widest: float = 0
    ) -> int:
        """Draw text, and return the width that it took."""
        mask = lettering(text, round(size), round(widest))
        self.stamp(mask, x, y, colour, align)
        return mask.width

    def box(self, x: float, y: float, width: float, height: float, colour: Colour, radius: int = 22) -> None:
        fill_rounded(self.image, round(x), round(y), round(width), round(height), colour, radius)

    def panel(self, y: int, height: int) -> None:
        self.box(MARGIN, y, INNER, height, mix(self.theme.panel, self.theme.trim, 0.45))
        self.box(MARGIN + 2, y + 2, INNER - 4, height - 4, self.theme.panel, 20)

    def token(self, text: str, x: float, y: float, size: int, colour: Colour, ink: Colour = WHITE) -> None:
        """A rimmed disc that bears a rank or a place."""
        self.sign("disc", x, y, size, mix(colour, WHITE, 0.7))
        self.sign("disc", x, y, size - 2 * max(4, size // 20), colour)
        self.text(text, x, y, size * 0.62, ink, widest=size * 0.62)

    def medal(self, place: int, x: float, y: float, size: int) -> None:
        self.token(str(place), x, y, size, MEDALS[place - 1], BROWN)

    def encode(self) -> bytes:
        out = BytesIO()
        # Full colour detail keeps small red suits sharp.
        self.image.save(out, "JPEG", quality=86, subsampling=0)
        return out.getvalue()
