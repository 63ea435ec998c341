"""An island that grows with focus, its checkpoints and the weekly review. Start with `exploring`."""
