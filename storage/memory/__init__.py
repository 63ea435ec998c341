"""Stores memories, their search index and their embeddings. Start with `memories`."""
