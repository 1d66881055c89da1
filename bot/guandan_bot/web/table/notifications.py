"""What a page is told beside its table's state: table talk, notices, and that its reader is wanted."""

from collections.abc import Iterable

from guandan_bot.tables.company import talk
from guandan_bot.tables.company.talk import Remark
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Notice, NoticeNews, Post
from guandan_bot.tables.updates import Update
from guandan_bot.web.replies import CallReply, Note, TalkReply
from guandan_bot.web.send_queue import encode_verbatim
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.markup import plain
from guandan_bot.wording.notices import notice_text
from guandan_bot.wording.talk import phrase_text


def pass_on_talk(remark: Remark, viewers: Iterable[Viewer]) -> None:
    for viewer in viewers:
        if talk.hears(viewer.user, remark):
            viewer.queue.send(encode_verbatim(TalkReply(remark.seat, phrase_text(viewer.t, remark.phrase))))


def pass_on_notice(post: Post, viewers: Iterable[Viewer]) -> None:
    """Show a notice on the pages of the person that it was posted to, unless a dialog there says the same."""
    if isinstance(post.news, NoticeNews):
        for viewer in viewers:
            if post.news.notice is not Notice.ASKS_TO_JOIN or viewer.table_id != post.scene.table:
                viewer.queue.send(Note(plain(notice_text(viewer.t, post.scene, post.news))))


def call_home(viewer: Viewer, own: Table | None, awaited_at: Table | None) -> None:
    """Tell a page that shows something else that its reader is wanted, as the chat's alert lies behind it."""
    text, t = "", viewer.t
    if not viewer.at_home and own and own.chair_of(viewer.user.id).prompt:
        text = t("👉 Your turn")
    elif not viewer.at_home and awaited_at:
        text = t("Your table is waiting for you.")
    if text != viewer.call:
        viewer.call = text
        viewer.queue.send(CallReply(text))


def tell_of_time_out(update: Update, viewers: Iterable[Viewer]) -> None:
    """Say why a card has left the hand of someone whose time ran out."""
    for viewer in viewers if update.timed_out else ():
        if viewer.user.id in update.timed_out:
            viewer.queue.send(Note(viewer.t("Your time ran out, so that move was made for you.")))
