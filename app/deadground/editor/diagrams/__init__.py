"""Annotations, figures, exporting and printing. `feature.install` adds them to a window."""
