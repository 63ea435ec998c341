"""The HTTP server with its tokens and limits. Start at `server`."""
