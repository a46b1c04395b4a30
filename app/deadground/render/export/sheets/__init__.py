"""Printed sheets: page layouts, the set-up sheet and the scenario report."""
