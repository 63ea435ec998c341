"""The pure rules of focus. Start with `spans`, which become `intervals`, which make up `days`."""
