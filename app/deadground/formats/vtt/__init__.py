"""Universal VTT import and export."""
