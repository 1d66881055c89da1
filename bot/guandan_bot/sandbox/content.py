"""The checks on what a bot puts in a message: text, keyboard and files."""

import io
import re
from typing import Literal

from PIL import Image

from . import markup
from .errors import Json, bad_request
from .messages import Button, File, Rows
from .mini_apps import START_PARAM, address_fault
from .parameters import InlineButton, Keyboard, Upload

_URL = re.compile(r"tg://\S+|(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?")
_MEGABYTE = 1024 * 1024


def text(source: str, parse_mode: str | None) -> Json:
    plain, entities = markup.parse(source, parse_mode)
    if not plain.strip():
        raise bad_request("message text is empty")
    if markup.units(plain) > 4096:
        raise bad_request("message is too long")
    return {"text": plain, "html": source, "entities": entities}


def caption(source: str, parse_mode: str | None) -> Json:
    plain, entities = markup.parse(source, parse_mode)
    if markup.units(plain) > 1024:
        raise bad_request("message caption is too long")
    return {"text": plain, "html": source, "entities": entities}


def rows(keyboard: Keyboard | None, *, private: bool = True) -> Rows:
    if keyboard is None:
        return ()
    sizes = [len(row) for row in keyboard.inline_keyboard]
    if sum(sizes) > 100 or any(size > 8 for size in sizes):
        raise bad_request("reply markup is too long")
    if not private and any(button.web_app for row in keyboard.inline_keyboard for button in row):
        raise bad_request("BUTTON_TYPE_INVALID")  # a Mini App's button works only in a private chat
    return tuple(tuple(map(_button, row)) for row in keyboard.inline_keyboard if row)


def _button(button: InlineButton) -> Button:
    data, url, copy = button.callback_data, button.url, button.copy_text
    app = button.web_app.url if button.web_app else None
    if not button.text.strip():
        raise bad_request("can't parse inline keyboard button: Text must be non-empty")
    actions = (data is not None) + (url is not None) + (copy is not None) + (app is not None)
    if actions == 0:
        raise bad_request("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
    if actions > 1:
        raise bad_request("BUTTON_TYPE_INVALID")
    if data is not None and not 1 <= len(data.encode()) <= 64:
        raise bad_request("BUTTON_DATA_INVALID")
    if url is not None:
        payload = re.search(r"t\.me/\w+\?start(?:group)?=([^&]*)", url)
        if not _URL.fullmatch(url) or (payload and not re.fullmatch(r"[A-Za-z0-9_-]{0,64}", payload[1])):
            raise bad_request("BUTTON_URL_INVALID")
        start_param = re.search(r"t\.me/\w+\?startapp=([^&]*)", url)
        if start_param and not START_PARAM.fullmatch(start_param[1]):
            raise bad_request("BUTTON_URL_INVALID")
    if app is not None and (fault := address_fault(app)):
        raise bad_request(f"inline keyboard button Web App URL '{app}' is invalid: {fault}")
    return Button(button.text, button.style, data, url, copy.text if copy else None, app)


class Files:
    """Uploads, kept so that a file_id can be sent again."""

    def __init__(self, first_id: int, keep: int | None) -> None:
        self.by_id: dict[str, File] = {}
        self._next = first_id
        self._keep = keep

    def resolve(self, reference: object, kind: Literal["photo", "document"]) -> File:
        if not isinstance(reference, Upload):
            known = self.by_id.get(reference) if isinstance(reference, str) else None
            if known is None or known.kind != kind:
                raise bad_request("wrong file identifier/HTTP URL specified")
            return known
        if not reference.content:
            raise bad_request("file must be non-empty")
        if len(reference.content) > (10 if kind == "photo" else 50) * _MEGABYTE:
            raise bad_request("file is too big")
        size = _photo_size(reference.content) if kind == "photo" else (0, 0)
        self._next += 1
        file = File(f"file-{self._next}", kind, reference.name, reference.content, *size)
        self.by_id[file.id] = file
        if self._keep is not None and len(self.by_id) > self._keep:
            del self.by_id[next(iter(self.by_id))]
        return file


def _photo_size(content: bytes) -> tuple[int, int]:
    try:
        with Image.open(io.BytesIO(content)) as image:
            width, height = image.size
    except (OSError, Image.DecompressionBombError):
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    if width + height > 10_000 or max(width, height) > 20 * min(width, height):
        raise bad_request("PHOTO_INVALID_DIMENSIONS")
    return width, height
