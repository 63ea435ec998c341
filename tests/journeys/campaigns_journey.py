from tests.deals.test_properties import play_campaigns


def test_the_budget_and_the_ceiling_hold_through_many_random_campaigns(app):
    play_campaigns(app, 80)
