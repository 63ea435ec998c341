"""Answers to a creator's questions, from the campaign's own facts and nothing else."""

from collections.abc import Sequence

from bot.messages.words import plain
from domain.deals.campaign import Campaign
from domain.deals.meaning import Topic
from domain.deals.model import Deal
from domain.deals.money import written

ASKED_THE_TEAM = "I don't have the answer to that, so I've passed your question on to the team."
_ALWAYS = {
    Topic.BUDGET: "I can't share the team's figures, but I'm glad to hear what rate you have in mind.",
    Topic.BOT: "I'm a bot, negotiating for this server's team. **Talk to a person** brings one of them in.",
    Topic.NEXT_STEPS: "If you press Accept, we each get a receipt, and the team arranges the contract.",
}


def to_questions(topics: Sequence[Topic], deal: Deal, campaign: Campaign) -> tuple[str, bool]:
    """The answer, and whether it leaves something for the team."""
    answers = [_answer(topic, deal, campaign) for topic in dict.fromkeys(topics)]
    open_question = not all(answers)
    return "\n".join(filter(None, [*answers, ASKED_THE_TEAM * open_question])), open_question


def _answer(topic: Topic, deal: Deal, campaign: Campaign) -> str:
    sentence, fact = {
        Topic.DELIVERABLES: ("We're asking for **{}**", deal.deliverables),
        Topic.DUE_DATE: ("It's due **{}**", deal.due),
        Topic.PAYMENT_TERMS: ("Our payment terms are **{}**", deal.terms),
        Topic.CLIENT: ("The sponsorship is for **{}**", campaign.client),
        Topic.PLATFORM: ("It would run on **{}**", campaign.platform),
        Topic.BRIEF: ("Here is the brief: {}", campaign.brief),
        Topic.OUR_OFFER: ("Our offer is {} in total", written(deal.offer, campaign.currency)),
        Topic.PRICING: ("We price by views, and count on about {} a post from you", f"{deal.views:,.0f}"),
    }.get(topic, ("", ""))
    if not fact:
        return _ALWAYS.get(topic, "")
    answer = sentence.format(plain(fact))
    return answer if answer.rstrip("*").endswith((".", "!", "?")) else f"{answer}."
