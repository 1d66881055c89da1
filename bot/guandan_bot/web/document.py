"""The page's files as they are served. One hash names them all, so their imports need no rewriting."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Template

from guandan_bot.locales import LANGUAGES, words

# These open the socket, while the rest are on their way.
_FIRST = ("socket.js", "bridge.js")
_MESSAGE = re.compile(r'\bt\(\s*("(?:[^"\\]|\\.)*")')


def sources() -> dict[str, str]:
    """Return the texts by path. They are sorted by file name, which is the order in which style sheets apply."""
    folder = Path(__file__).with_name("static")
    paths = sorted(folder.rglob("*"), key=lambda path: (path.name, path))
    served = (path for path in paths if path.suffix in (".html", ".js", ".css", ".svg"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in served}


def messages() -> set[str]:
    """Return the literal first argument of every call of `t` in the scripts."""
    scripts = (text for name, text in sources().items() if name.endswith(".js"))
    return {json.loads(literal) for script in scripts for literal in _MESSAGE.findall(script)}


@cache
def files() -> Mapping[str, bytes]:
    """Return each served file by its address, relative to the page, which is itself at ""."""
    texts = sources()
    template, art = Template(texts.pop("index.html")), texts.pop("art.svg")
    # The style sheets travel as one, and the scripts are all asked for at once: each round trip delays the first view.
    styles = [texts.pop(name) for name in list(texts) if name.endswith(".css")]
    texts["page.css"] = "\n".join(styles)
    folder = f"static/{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]}"
    scripts = sorted((name for name in texts if name.endswith(".js")), key=lambda name: name not in _FIRST)
    preloads = [f'<link rel="modulepreload" href="{folder}/{name}">' for name in scripts]
    page = template.substitute(folder=folder, preloads="\n".join(preloads), art=art, words=_catalogues())
    return {"": page.encode()} | {f"{folder}/{name}": text.encode() for name, text in texts.items()}


def _catalogues() -> str:
    wanted = sorted(messages())
    translated = [language for language in LANGUAGES if language != "en"]
    catalogues = {language: {message: words(language)(message) for message in wanted} for language in translated}
    return json.dumps(catalogues, ensure_ascii=False).replace("<", "\\u003c")
