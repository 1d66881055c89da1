"""Setting, skipping and stopping a group's weekly tournament."""

from guandan_bot.chat.parsing.table_options import bounded
from guandan_bot.chat.parsing.weekly import has_other_interval, read_weekly, without_weekly
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router, stale
from guandan_bot.chat.screen import UNKNOWN, Screen
from guandan_bot.chat.seasons import taps
from guandan_bot.chat.seasons.screens import weekly as screens
from guandan_bot.records.zones import OFFERED
from guandan_bot.seasons import repeating
from guandan_bot.seasons.weekly import DAY_MINUTES, Slot
from guandan_bot.tables.origin import Group
from guandan_bot.tournaments.plan import TournamentPlan

router = Router()


async def answer_words(message: MessageRequest, *, otherwise_show: bool = False) -> bool:
    """Answer words in a group, if they are about a weekly tournament, and return whether they were."""
    t, repeats, group_id = message.t, message.services.repeats, message.chat_id
    bounded(t, message.text)
    if has_other_interval(message.text):
        raise Declined(
            t("A tournament can repeat only every week. Set it weekly, and skip the weeks that you do not play.")
        )
    if not (rest := without_weekly(message.text)):
        if is_answered := rest is not None or otherwise_show:
            await _show(message)
        return is_answered
    now = message.services.now()
    # Which plan the words change depends on the time that they give.
    timed = read_weekly(t, rest, TournamentPlan(), now)
    slot = timed.slots[0] if timed.is_sure else None
    current = await message.ask(lambda actor: repeats.plan_for(actor, group_id, slot, like_last=False))
    typed = read_weekly(t, rest, current, now)
    options = typed.plan.options
    if typed.slots or options.choices:
        await message.ask(lambda actor: repeats.configure(actor, _place(message), t.language, slot, typed.plan.edit))
    if options.unused:
        message.reply(options.remark(t("Type each option between commas.")))
    if typed.slots and not slot and (view := await repeats.view(group_id)):
        message.reply(screens.which_screen(t, view.repeat.id, typed.slots))
    else:
        await _show(message)
    return True


@router.button(taps.ShowWeekly)
async def show_tapped(tap: CallbackRequest, button: taps.ShowWeekly) -> None:
    if not tap.in_group:
        raise stale(tap)
    if button.apart:
        await _require_changeable(tap)
        tap.reply(screens.weekly_screen(await tap.chat_words(), await tap.services.repeats.view(tap.chat_id)))
    else:
        await _show(tap)


@router.button(taps.ChooseSlot)
async def choose_slot(tap: CallbackRequest, button: taps.ChooseSlot) -> None:
    if not (UNKNOWN <= button.weekday < 7 and UNKNOWN <= button.hour < 24):
        raise stale(tap)
    await _require_current(tap, button)
    tap.show(screens.slot_screen(await tap.chat_words(), button))


@router.button(taps.SetSlot)
async def set_slot(tap: CallbackRequest, button: taps.SetSlot) -> None:
    if not (0 <= button.weekday < 7 and 0 <= button.minutes < DAY_MINUTES):
        raise stale(tap)
    await _require_current(tap, button)
    slot = Slot(button.weekday, button.minutes)
    await tap.ask(lambda actor: tap.services.repeats.configure(actor, _place(tap), tap.t.language, slot))
    await _show(tap)


@router.button(taps.GiveWeeklyZone)
async def give_zone(tap: CallbackRequest, button: taps.GiveWeeklyZone) -> None:
    if button.zone not in OFFERED:
        raise stale(tap)
    await tap.ask(lambda actor: tap.services.repeats.give_first_zone(actor, tap.chat_id, button.repeat, button.zone))
    await _show(tap)


@router.button(taps.SkipWeek)
async def skip_week(tap: CallbackRequest, button: taps.SkipWeek) -> None:
    await _perform(tap, button.repeat, repeating.SkipWeek(button.ordinal, button.skip))
    await _show(tap)


@router.button(taps.StopWeekly)
async def stop(tap: CallbackRequest, button: taps.StopWeekly) -> None:
    t = await tap.chat_words()
    if button.sure:
        await _perform(tap, button.repeat, repeating.StopRepeat())
        tap.show(Screen(t("🔁 The tournament no longer repeats.")))
    else:
        await tap.ask(lambda actor: tap.services.repeats.controlled(actor, tap.chat_id, button.repeat))
        tap.show(screens.stop_screen(t, button.repeat))


async def give_first_zone(request: Request, zone: str) -> bool:
    """Give the group its first zone, if the sender organises its weekly tournament. Return whether they do."""
    repeats = request.services.repeats
    if (view := await repeats.view(request.chat_id)) is None or view.repeat.organiser_id != request.user.id:
        return False
    await request.ask(lambda actor: repeats.give_first_zone(actor, request.chat_id, view.repeat.id, zone))
    return True


async def follow_zone(request: Request) -> None:
    """Say what the group's new zone means for its weekly tournament, which keeps its time of day."""
    await request.services.repeats.follow(request.chat_id)
    if (view := await request.services.repeats.view(request.chat_id)) and view.coming:
        request.reply(screens.weekly_screen(await request.chat_words(), view))


async def _show(request: Request) -> None:
    request.show(
        screens.weekly_screen(await request.chat_words(), await request.services.repeats.view(request.chat_id))
    )


async def _require_current(tap: CallbackRequest, button: taps.WeeklyTap) -> None:
    """Refuse a button that was made for another repeat than the group has, or for none."""
    view = await tap.services.repeats.view(tap.chat_id)
    if not tap.in_group or button.repeat != (view.repeat.id if view else 0):
        raise stale(tap)
    await _require_changeable(tap)


async def _require_changeable(tap: CallbackRequest) -> None:
    await tap.ask(lambda actor: tap.services.repeats.changeable(actor, tap.chat_id))


async def _perform(tap: CallbackRequest, repeat_id: int, action: repeating.RepeatAction) -> None:
    await tap.ask(lambda actor: tap.services.repeats.perform(actor, tap.chat_id, repeat_id, action))


def _place(request: Request) -> Group:
    return Group(request.chat_id, request.thread_id, request.title)
