"""A thread whose deal has ended. No manager need be in it, so a change of mind would reach nobody."""

from bot.messages.deals import cards, offers
from bot.services.deals.negotiation import Negotiation
from domain.deals.meaning import Move
from domain.deals.model import Happening, Party
from domain.time import DAY

QUIET_FOR = DAY  # once the managers know, the bot keeps out of their talk
_A_COURTESY = 5  # words at most


def creator_wrote(talk: Negotiation, words: str, move: Move) -> None:
    deal = talk.deal
    courtesies = (Move.SMALL_TALK, Move.ACCEPT) if deal.stands else (Move.SMALL_TALK, Move.DECLINE)
    is_a_courtesy = move in courtesies and len(words.split()) <= _A_COURTESY
    if is_a_courtesy or (deal.reminded and talk.now < deal.quiet_since + QUIET_FOR):
        return
    talk.record(Happening.SAID, Party.CREATOR, words=words)
    talk.say(offers.PASSED_ON_AFTERWARDS)
    talk.tell_managers(cards.written_afterwards(deal, talk.campaign, words))
    keep_out(talk)


def keep_out(talk: Negotiation) -> None:
    talk.change(reminded=True, quiet_since=talk.now)
    talk.save()
