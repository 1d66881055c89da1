"""What a page is told beside its table's state: table talk, and notices."""

from collections.abc import Iterable

from guandan_bot.tables import talk
from guandan_bot.tables.posts import NoticeNews, Post
from guandan_bot.tables.talk import Remark
from guandan_bot.web.replies import Note, Talk
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.markup import plain
from guandan_bot.wording.notices import notice_text
from guandan_bot.wording.talk import phrase_text


def pass_on_talk(remark: Remark, viewers: Iterable[Viewer]) -> None:
    for viewer in viewers:
        if talk.hears(viewer.user, remark):
            viewer.line.send(Talk(remark.seat, phrase_text(viewer.t, remark.phrase)))


def pass_on_notice(post: Post, viewers: Iterable[Viewer]) -> None:
    """`viewers` are the pages of the person that it was posted to."""
    if isinstance(post.news, NoticeNews):
        for viewer in viewers:
            viewer.line.send(Note(plain(notice_text(viewer.t, post.scene, post.news))))
