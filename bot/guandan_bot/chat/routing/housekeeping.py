"""Jobs that touch several of the chat's parts, and answer no request."""

from functools import partial
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from guandan_bot.chat.presenter import CROWDED, HAND, REMATCH, VOTE
from guandan_bot.chat.screen import Screen
from guandan_bot.chat.services import Services
from guandan_bot.chat.tournaments.panels import INVITATION
from guandan_bot.locales import words
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Post, Queued, Scene, WeekNews
from guandan_bot.tables.seating import opening
from guandan_bot.tournaments import actions
from guandan_bot.wording.notices import set_aside_text
from guandan_data import groups, member_proofs, outbox, practice, seasons
from guandan_data.records import weeks
from guandan_data.users import User


async def follow_group(services: Services, old: int, new: int) -> None:
    """Move a group's tables and records to the supergroup that it has become."""

    def moved() -> None:
        services.panels.release_chat(old)
        services.sheet_panels.leave_chat(old)
        services.feeds.add(replace(queued, chat_id=new) for queued in services.feeds.take(old))

    async with services.tournaments.moving(old, new):
        await services.tables.rekey(old, new, moved)
    await services.menus.send_if_chosen(new)


def drop_forgotten(services: Services, user: User) -> None:
    """Drop all that the chat keeps of someone who has been forgotten."""
    user_id = user.id
    # Choosing a language is what gives a chat a menu of its own.
    if user.language:
        services.menus.send(user_id)
    services.feeds.take(user_id)
    services.feeds.revise(lambda post: post.without(user_id))
    invitations = (f"{INVITATION}:{tournament.id}" for tournament in services.tournaments.all())
    for name in (HAND, CROWDED, VOTE, REMATCH, *invitations):
        if message_id := services.panels.message_id(user_id, name):
            services.panels.delete(user_id, message_id)
    services.practice_panels.forget(user_id)
    services.evening_panels.forget(user_id)
    services.sheet_panels.forget(user_id)
    services.panels.release_chat(user_id)
    services.learners.drop(user_id)
    services.seasons.drop_tables()


async def left_group(services: Services, group_id: int, user_id: int) -> None:
    """Take away what a person had as a member of a group."""
    services.spectators.left_group(group_id, user_id)
    await services.db.write(lambda db: member_proofs.end(db, user_id, group_id))
    await services.db.write(lambda db: seasons.drop_organiser(db, user_id, group_id))
    await actions.left_group(services.tournaments, group_id, user_id)
    await services.db.write(lambda db: practice.leave(db, group_id, user_id))
    await opening.left_group(services.tables, group_id, user_id)


async def announce_weeks(services: Services) -> None:
    """Post the winners of every week that has closed, once each, however long ago that was."""
    now = services.now()

    def announce(db: Connection, group_id: int, week: int) -> list[Queued]:
        if not weeks.mark_announced(db, group_id, week):
            return []
        language = groups.load(db, group_id).language or services.settings.language
        post = Post(Scene(language=language), WeekNews(week), now)
        return [Queued(outbox.add_post(db, group_id, msgspec.json.encode(post)), group_id, post)]

    for group_id, week in await services.db.read(lambda db: weeks.due(db, now)):
        services.feeds.add(await services.db.write(partial(announce, group_id=group_id, week=week)))


def apologise(services: Services, table: Table) -> None:
    """Tell a table's group that it is set aside, or else those of its players whom the bot may write to."""
    if table.group_id:
        services.replies.send(table.group_id, Scene.of(table).thread_id, Screen(set_aside_text(words(table.language))))
        return
    for user in filter(None, map(services.people.in_memory, table.seated)):
        if user.reachable:
            services.replies.send(user.id, None, Screen(set_aside_text(services.people.words(user))))


async def follow_if_moved(services: Services, group_id: int) -> None:
    """Ask whether a group has become a supergroup, and follow it if so. Raises Trouble if Telegram does not say."""
    if new_id := await services.api.supergroup_of(group_id):
        await follow_group(services, group_id, new_id)
