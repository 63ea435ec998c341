"""What every feature builds on: settings, contexts, messages, jobs and workers. Start at `context`."""
