"""What becomes of a deal when Discord, or the database, is no longer as it was."""

from dataclasses import replace

from bot.discord_io.callbacks import DeliveryCallbacks, delivery_callbacks
from bot.messages.deals import cards, rosters
from bot.messages.model import from_json
from bot.services.call import Call
from bot.services.deals import notices
from bot.services.deals.negotiation import Negotiation
from domain.deals.model import Deal, Ground, Happening, Party
from storage import servers
from storage.deals import deals, errands, letters, prospects, setups
from storage.outbox import Delivered, Letter
from storage.session import Session


@delivery_callbacks(letters.TOPIC)
class DealDelivery(DeliveryCallbacks):
    def is_paused(self, db: Session, letter: Letter) -> bool:
        """While the bot is out of the server, its messages wait for its return."""
        deal = deals.get(db, letter.subject_id)
        return deal is not None and setups.frozen(db, deal.server_id)

    def newest(self, db: Session, letter: Letter) -> Delivered | None:
        return letters.newest(db, letter)

    def superseded(self, db: Session, letter: Letter) -> Delivered | None:
        """The offer or the escalation that is still to be answered where this message goes."""
        standing = letters.newest(db, _of_buttons(letter))
        return standing if standing and standing.message_id else None

    def can_be_redirected(self, db: Session, letter: Letter) -> bool:
        """What was meant for an escalations channel that is gone goes to the next one."""
        return deals.in_thread(db, letter.target) is None

    def delivered(self, db: Session, letter: Letter, sent: Delivered) -> None:
        deal = deals.get(db, letter.subject_id)
        if deal and deal.creator_id:
            letters.note_delivered(db, deal.server_id, letter, sent)
            if (message := from_json(letter.body)).supersedes:
                standing = sent if message.rows else sent._replace(message_id=0)
                letters.note_delivered(db, deal.server_id, _of_buttons(letter), standing)

    def failed(self, db: Session, now: int, letter: Letter, *, channel_gone: bool) -> None:
        (thread_gone if channel_gone else locked_out)(db, now, letter.target)


def _of_buttons(letter: Letter) -> Letter:
    return letter._replace(destination=f"buttons in {letter.destination}")


def thread_gone(db: Session, now: int, thread_id: int) -> None:
    if deal := _in_reach(db, thread_id):
        letters.discard(db, thread_id)
        talk = Negotiation(db, now, deal)
        talk.change(thread_id=None)
        if deal.live:
            talk.escalate(Ground.THREAD_GONE)
        talk.save()


def locked_out(db: Session, now: int, thread_id: int) -> None:
    """It is found out again at each retry, which must not take the deal from a manager who has it."""
    deal = _in_reach(db, thread_id)
    if deal and deal.ground is None:
        escalate_once(db, now, deal, Ground.LOCKED_OUT)


def creator_left(call: Call, deal_id: str) -> None:
    escalate_once(call.db, call.now, deals.get(call.db, deal_id), Ground.CREATOR_LEFT)


def creator_shut_out(call: Call, deal_id: str) -> None:
    escalate_once(call.db, call.now, deals.get(call.db, deal_id), Ground.CREATOR_SHUT_OUT)


def cannot_make_threads(call: Call, server_id: int) -> None:
    """The managers are told once, however many deals wait."""
    setup = setups.get(call.db, server_id)
    if setup and not setup.blocked:
        setups.save(call.db, replace(setup, blocked=True))
        notices.tell_managers(call, setup, cards.cannot_make_threads(setup))


def anything_waits(db: Session, server_id: int) -> bool:
    return errands.any_held_up(db, server_id) or letters.any_tried(db, server_id)


def try_again(db: Session, server_id: int) -> None:
    """For when a permission may have been mended."""
    errands.hurry(db, server_id)
    letters.hurry(db, server_id)


def hand_over_after_restore(db: Session, now: int, newest_message_id: int) -> None:
    """The threads have gone on since the backup, so the bot must not bargain from what it has."""
    errands.doubt_all(db)
    for server_id in servers.all_ids(db):
        prospects.hold_queued(db, server_id, rosters.RESTORED)
    for deal_id in deals.all_live_ids(db):
        if deal := deals.get(db, deal_id):
            talk = Negotiation(db, now, deal)
            talk.change(read_up_to=newest_message_id)
            if deal.creator_id is None:
                end_for_erasure(talk)
            else:
                talk.escalate(Ground.RESTORED)
            talk.save()


def end_for_erasure(talk: Negotiation) -> None:
    talk.record(Happening.ERASED, Party.CREATOR)
    if talk.deal.live:
        talk.end("", "creator erased")
    talk.report("its creator has erased their data; the amounts stay")


def escalate_once(db: Session, now: int, deal: Deal | None, ground: Ground) -> None:
    if deal and deal.live and deal.ground is not ground:
        talk = Negotiation(db, now, deal)
        talk.escalate(ground)
        talk.save()


def _in_reach(db: Session, thread_id: int) -> Deal | None:
    """From outside the server every thread looks locked or gone."""
    deal = deals.in_thread(db, thread_id)
    return deal if deal and not setups.frozen(db, deal.server_id) else None
