"""Where words go: the one placer that the screen, figures and sheets share."""
