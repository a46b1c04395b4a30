"""Models on bases: squads, ruins and their floors."""
