import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, InputMediaPhoto
from telegram.error import BadRequest, Forbidden

from tests.sandbox.schema import check_requests
from tests.sandbox.tools import keyboard, png


async def test_length_is_utf16_units_after_parsing(bot, east):
    await bot.send_message(east.id, "<b>" + "🃏" * 2047 + "&lt;&amp;</b>", parse_mode="HTML")
    with pytest.raises(BadRequest, match="Message is too long"):
        await bot.send_message(east.id, "🃏" * 2048 + "x")
    await bot.send_photo(east.id, png(), caption="掼" * 1024)
    with pytest.raises(BadRequest, match="caption is too long"):
        await bot.send_photo(east.id, png(), caption="掼" * 1025)


async def test_html_becomes_text_and_entities(bot, east):
    html = '\n🃏<b>a<i>b</i></b><tg-time unix="60" format="r">c</tg-time><blockquote expandable>&#9824;</blockquote> '
    sent = await bot.send_message(east.id, html, parse_mode="HTML")
    assert (sent.text, east.chat.last.html) == ("🃏abc♠", html)
    assert [(e.type, e.offset, e.length) for e in sent.entities] == [
        ("bold", 2, 2),
        ("italic", 3, 1),
        ("date_time", 4, 1),
        ("expandable_blockquote", 5, 1),
    ]


@pytest.mark.parametrize(
    ("html", "error"),
    [
        ("a<br>b", 'unsupported start tag "br" at byte offset 1'),
        ("掼 < 3", 'unsupported start tag "" at byte offset 4'),
        ("<b>a", "can't find end tag"),
        ("a</b>", "unexpected end tag"),
        ("<b><i>a</b></i>", "unmatched end tag"),
        ("<span>a</span>", "must have class"),
        ("<tg-time>a</tg-time>", "invalid unix time"),
        ('<tg-time unix="5" format="rt">a</tg-time>', "invalid date format"),
        ("<b> </b>", "text is empty"),
        ("<b>a</b>" * 101, "entities_too_long"),
    ],
)
async def test_bad_html_is_refused(telegram, bot, east, html, error):
    with pytest.raises(BadRequest, match=f"(?i){error}"):
        await bot.send_message(east.id, html, parse_mode="HTML")
    assert [request.status for request in telegram.refused] == [400]
    assert east.chat.messages == []


async def test_the_largest_keyboard_is_taken(bot, east):
    markup = keyboard(*[8] * 12, 4, data="x" * 64, style="success")
    await bot.send_message(east.id, "<b>a</b>" * 100, parse_mode="HTML", reply_markup=markup)
    assert [button.style for button in east.chat.last.buttons] == ["success"] * 100


@pytest.mark.parametrize(
    ("markup", "error"),
    [
        (keyboard(9), "reply markup is too long"),
        (keyboard(*[8] * 12, 5), "reply markup is too long"),
        (keyboard(1, data="掼" * 22), "button_data_invalid"),
        (keyboard(1, data=""), "button_data_invalid"),
        (keyboard(1, style="green"), "style"),
        (InlineKeyboardMarkup([[InlineKeyboardButton("Idle")]]), "text buttons are unallowed"),
        (InlineKeyboardMarkup([[InlineKeyboardButton("Go", "t.me/a_bot?start=" + "x" * 65)]]), "button_url_invalid"),
    ],
)
async def test_bad_keyboards_are_refused(bot, east, markup, error):
    with pytest.raises(BadRequest, match=f"(?i){error}"):
        await bot.send_message(east.id, "a", reply_markup=markup)


async def test_an_unknown_parameter_is_refused(bot, east):
    with pytest.raises(BadRequest, match="unknown field `silent`"):
        await bot.send_message(east.id, "a", api_kwargs={"silent": True})


async def test_an_edit_must_change_something_and_drops_an_omitted_keyboard(bot, east):
    sent = await bot.send_message(east.id, "<b>a</b>", parse_mode="HTML", reply_markup=keyboard(1))
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("<strong>a</strong>\n", parse_mode="HTML", reply_markup=keyboard(1))
    await sent.edit_reply_markup(keyboard(2))
    assert len(east.chat.last.buttons) == 2
    await sent.edit_text("a")
    assert east.chat.last.buttons == []


async def test_a_photo_has_a_caption_and_no_text(telegram, bot, east):
    sent = await bot.send_photo(east.id, png(), caption="a", disable_notification=True)
    with pytest.raises(BadRequest, match="no text in the message"):
        await sent.edit_text("b")
    await sent.edit_caption("b")
    await sent.edit_media(InputMediaPhoto(png(9), caption="c"))
    assert (east.chat.last.photo, east.chat.last.text, east.chat.last.silent) == (png(9), "c", True)
    await bot.send_photo(east.id, sent.photo[-1].file_id)
    assert east.chat.last.photo == png()
    with pytest.raises(BadRequest, match="no caption in the message"):
        await (await bot.send_message(east.id, "a")).edit_caption("b")
    check_requests(telegram.requests)


@pytest.mark.parametrize(
    ("photo", "error"), [(b"text", "process_failed"), (png(210, 10), "dimensions"), ("lost", "file identifier")]
)
async def test_bad_photos_are_refused(bot, east, photo, error):
    with pytest.raises(BadRequest, match=error):
        await bot.send_photo(east.id, photo)


async def test_a_message_is_deletable_for_48_hours_and_editable_for_ever(bot, clock, east):
    first, second = [await bot.send_message(east.id, text) for text in "ab"]
    clock.seconds += 48 * 3600
    await bot.delete_messages(east.id, [first.id, first.id - 1])
    clock.seconds += 1
    with pytest.raises(BadRequest, match="can't be deleted"):
        await second.delete()
    await second.edit_text("c")
    assert [message.text for message in east.chat.messages] == ["c"]


async def test_a_message_that_its_reader_deleted_is_not_found(bot, east):
    sent = await bot.send_message(east.id, "a")
    east.delete(east.chat.last)
    with pytest.raises(BadRequest, match="to edit not found"):
        await sent.edit_text("b")
    with pytest.raises(BadRequest, match="to delete not found"):
        await sent.delete()


async def test_a_private_chat_needs_start_and_no_block(bot, south):
    with pytest.raises(Forbidden, match="can't initiate conversation"):
        await bot.send_message(south.id, "a")
    south.start()
    await bot.send_message(south.id, "a")
    south.block()
    with pytest.raises(Forbidden, match="blocked by the user"):
        await bot.send_message(south.id, "a")
    assert (await bot.get_updates())[-1].my_chat_member.new_chat_member.status == "kicked"
    south.deactivate()
    with pytest.raises(Forbidden, match="deactivated"):
        await bot.send_message(south.id, "a")
