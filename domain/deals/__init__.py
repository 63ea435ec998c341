"""Rules of deals: states in `deal`, prices in `counter_offers`, messages in `interpreting`."""
