"""`guandan replay FILE`: check a text record and print it trick by trick."""

import os
import sys
from pathlib import Path

from guandan_bot.chat.records.screens.faults import refusal_text
from guandan_bot.chat.records.screens.replay import replay_pages
from guandan_bot.locales import Translator, language_of, words
from guandan_bot.wording.markup import escape, plain
from guandan_engine.record import LARGEST, RecordError, read_record


def run(path: Path) -> int:
    t = _terminal_words()
    try:
        with path.open("rb") as file:
            record = read_record(file.read(LARGEST + 1))
    except OSError as error:
        print(t("{file} cannot be read ({cause}).", file=path, cause=error.strerror), file=sys.stderr)
        return 1
    except RecordError as error:
        print(f"{path}: {refusal_text(t, error)}", file=sys.stderr)
        return 1
    names = [escape(name) or t("Seat {n}", n=seat + 1) for seat, name in enumerate(record.names)]
    pages = [*replay_pages(t, record.rules, names, record.events), t("Every move is legal, and the result is right.")]
    text, encoding = plain("\n\n".join(pages)).replace("\ufe0f", ""), sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
    return 0


def _terminal_words() -> Translator:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return words(language_of(locale.partition(".")[0]) or "en")
