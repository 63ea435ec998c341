"""What all charts share: a canvas, fonts and common parts. Start at `render`."""
