"""From a kit of terrain to a table that can be built, and a pack to hand out."""
