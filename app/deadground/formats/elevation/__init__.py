"""Importers of elevation grids, height maps and contour lines."""
