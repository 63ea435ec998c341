"""Chat's pure rules: reading phrases, kinds of small talk, and severity. Start with `turns`."""
