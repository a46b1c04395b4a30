"""A spotting table: as it is written in house rules, and as it is read for one target."""
