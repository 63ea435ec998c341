"""Floors under the figures of `make quality`, on a slice of the public sentences."""

import pytest

from benchmarks.understanding import Outcome, as_a_member, effect_of, evenly, outcome_of, sentences
from tests.support import needs

pytestmark = pytest.mark.sqlite_only


def test_requests_that_people_wrote_are_carried_out_and_unrelated_ones_change_nothing():
    needs.sample("language/topv2.tsv")
    needs.model()
    every = list(sentences(1))
    requests, unrelated = (
        evenly([s for s in every if bool(s.kind) == wanted], 300) for wanted in (True, False)
    )
    outcomes, effects = as_a_member(
        lambda ctx: (
            [outcome_of(s, effect_of(ctx, s)) for s in requests],
            [effect_of(ctx, s) for s in unrelated],
        )
    )
    assert sum(each in (Outcome.DONE, Outcome.ASKED) for each in outcomes) >= 0.9 * len(outcomes)
    assert sum(each.lists_changed or each.mood_changed for each in effects) <= 0.02 * len(effects)
