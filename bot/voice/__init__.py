"""How the bot words what it says: personas, written lines and a model's prompts. Start with `compose`."""
