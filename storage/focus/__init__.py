"""The SQL of focus: reported `spans`, scored `intervals`, `days` and the `rules` of members."""
