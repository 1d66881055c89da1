"""Each catalogue has exactly the source's messages. A failure here lists what to add or remove."""

import re
from functools import cache
from pathlib import Path

import polib
import pytest
from babel.messages.extract import extract_from_file

import guandan_bot
from guandan_bot.locales import language_of, words

ROOT = Path(guandan_bot.__file__).parent


@cache
def source_messages():
    keywords = {"t": (1,), "N_": (1,), "plural": (1,)}
    found = (extract_from_file("python", path, keywords) for path in ROOT.rglob("*.py"))
    return {message for messages in found for _, message, _, _ in messages}


@pytest.mark.parametrize("language", ["zh_Hans", "zh_Hant"])
def test_every_message_is_translated_once_with_the_same_fields_and_tags(language):
    entries = [entry for path in (ROOT / "locales" / language).glob("*.po") for entry in polib.pofile(path)]
    assert sorted(entry.msgid for entry in entries if entry.translated()) == sorted(source_messages())
    for entry in entries:
        source, translated = (set(re.findall(r"{\w+}|</?\w+>", s)) for s in (entry.msgid, words(language)(entry.msgid)))
        assert translated == source, entry.msgid


def test_each_script_keeps_to_its_own_characters():
    for language, foreign in (("zh_Hans", "對張貢級過點這電們個為開"), ("zh_Hant", "对张贡级过点这电们个为开")):
        texts = [words(language)(message) for message in source_messages() if "Language" not in message]
        assert not [text for text in texts if set(text) & set(foreign)]


@pytest.mark.parametrize(
    ("tag", "language"),
    [
        ("zh", "zh_Hans"),
        ("zh-hans-HK", "zh_Hans"),
        ("zh_TW", "zh_Hant"),
        ("zh-hant", "zh_Hant"),
        ("en-GB", "en"),
        ("ru", None),
    ],
)
def test_a_clients_language_maps_to_ours(tag, language):
    assert language_of(tag) == language
