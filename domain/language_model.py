"""Whether, and with what, a language model may be asked about a member."""

from dataclasses import dataclass

from domain.members import Member


@dataclass(frozen=True)
class ModelTerms:
    host: str
    local: bool
    daily_calls: int
    member_daily_calls: int
    patience: int  # how long a reply may wait for its turn

    def may_chat(self, member: Member) -> bool:
        return member.uses_model and member.told_of_model == self.host

    def may_score(self, member: Member) -> bool:
        """Scoring is not prompted by the member, so another host waits until they have been told of it."""
        return (
            member.uses_model and not member.just_talk and (self.local or member.told_of_model == self.host)
        )

    def sees_titles(self, member: Member) -> bool:
        return self.local or member.titles_may_go_to == self.host
