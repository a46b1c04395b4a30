"""Fire support: rounds of smoke, flares and barrages, searchlights, and observers for guns."""
