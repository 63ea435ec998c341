"""What becomes of a deal when Discord, or the database, is no longer as it was."""

from dataclasses import replace

from bot.core import hooks
from bot.core.context import SystemContext
from bot.core.messages import from_json
from bot.deals import cards, negotiation
from bot.deals.negotiation import Negotiation
from bot.discord_io.callbacks import DeliveryCallbacks, delivery_callbacks
from domain.deals.deal import Deal, EscalationReason, Happening, Party
from storage import facts, servers
from storage.deals import campaigns, deals, outbox, thread_jobs
from storage.facts import RESTORED_AT
from storage.outbox import Delivered, OutboxMessage
from storage.session import Session

RESTORED = "The database was restored; check that they have no thread already."


@delivery_callbacks(outbox.TOPIC)
class DealDelivery(DeliveryCallbacks):
    def is_paused(self, db: Session, letter: OutboxMessage) -> bool:
        """While the bot is out of the server, its messages wait for its return."""
        deal = deals.get(db, letter.subject_id)
        return deal is not None and campaigns.frozen_setups(db, deal.server_id)

    def newest(self, db: Session, letter: OutboxMessage) -> Delivered | None:
        return outbox.newest(db, letter)

    def superseded(self, db: Session, letter: OutboxMessage) -> Delivered | None:
        """The offer or the escalation that is still to be answered where this message goes."""
        standing = outbox.newest(db, _of_buttons(letter))
        return standing if standing and standing.message_id else None

    def can_be_redirected(self, db: Session, letter: OutboxMessage) -> bool:
        """What was meant for an escalations channel that is gone goes to the next one."""
        return deals.in_thread(db, letter.target) is None

    def delivered(self, db: Session, letter: OutboxMessage, sent: Delivered) -> None:
        deal = deals.get(db, letter.subject_id)
        if deal and deal.creator_id:
            outbox.note_delivered(db, deal.server_id, letter, sent)
            if (message := from_json(letter.body)).supersedes:
                standing = sent if message.rows else sent._replace(message_id=0)
                outbox.note_delivered(db, deal.server_id, _of_buttons(letter), standing)

    def failed(self, db: Session, now: int, letter: OutboxMessage, *, channel_gone: bool) -> None:
        (thread_gone if channel_gone else locked_out)(db, now, letter.target)


def _of_buttons(letter: OutboxMessage) -> OutboxMessage:
    return letter._replace(destination=f"buttons in {letter.destination}")


def thread_gone(db: Session, now: int, thread_id: int) -> None:
    if deal := _in_reach(db, thread_id):
        outbox.discard(db, thread_id)
        talk = Negotiation(db, now, deal)
        talk.change(thread_id=None)
        if deal.live:
            talk.escalate(EscalationReason.THREAD_GONE)
        talk.save()


def locked_out(db: Session, now: int, thread_id: int) -> None:
    """It is found out again at each retry, which must not take the deal from a manager who has it."""
    deal = _in_reach(db, thread_id)
    if deal and deal.ground is None:
        escalate_once(db, now, deal, EscalationReason.LOCKED_OUT)


def creator_left(ctx: SystemContext, deal_id: str) -> None:
    escalate_once(ctx.db, ctx.now, deals.get(ctx.db, deal_id), EscalationReason.CREATOR_LEFT)


def creator_shut_out(ctx: SystemContext, deal_id: str) -> None:
    escalate_once(ctx.db, ctx.now, deals.get(ctx.db, deal_id), EscalationReason.CREATOR_SHUT_OUT)


def cannot_make_threads(ctx: SystemContext, server_id: int) -> None:
    """The managers are told once, however many deals wait."""
    setup = campaigns.get_setup(ctx.db, server_id)
    if setup and not setup.blocked:
        campaigns.save_setup(ctx.db, replace(setup, blocked=True))
        negotiation.tell_managers(ctx, setup, cards.cannot_make_threads(setup))


def anything_waits(db: Session, server_id: int) -> bool:
    return thread_jobs.any_held_up(db, server_id) or outbox.any_tried(db, server_id)


def try_again(db: Session, server_id: int) -> None:
    """For when a permission may have been mended."""
    thread_jobs.hurry(db, server_id)
    outbox.hurry(db, server_id)


@hooks.after_restore
def hand_over_after_restore(ctx: SystemContext, newest_message_id: int) -> None:
    """The threads have gone on since the backup, so the bot must not bargain from what it has."""
    db, now = ctx.db, int(facts.get(ctx.db, RESTORED_AT) or 0)
    thread_jobs.doubt_all(db)
    for server_id in servers.all_ids(db):
        campaigns.hold_queued(db, server_id, RESTORED)
    for deal_id in deals.all_live_ids(db):
        if deal := deals.get(db, deal_id):
            talk = Negotiation(db, now, deal)
            talk.change(read_up_to=newest_message_id)
            if deal.creator_id is None:
                end_for_erasure(talk)
            else:
                talk.escalate(EscalationReason.RESTORED)
            talk.save()


def end_for_erasure(talk: Negotiation) -> None:
    talk.record(Happening.ERASED, Party.CREATOR)
    if talk.deal.live:
        talk.end("", "creator erased")
    talk.report("its creator has erased their data; the amounts stay")


def escalate_once(db: Session, now: int, deal: Deal | None, ground: EscalationReason) -> None:
    if deal and deal.live and deal.ground is not ground:
        talk = Negotiation(db, now, deal)
        talk.escalate(ground)
        talk.save()


def _in_reach(db: Session, thread_id: int) -> Deal | None:
    """From outside the server every thread looks locked or gone."""
    deal = deals.in_thread(db, thread_id)
    return deal if deal and not campaigns.frozen_setups(db, deal.server_id) else None
