"""Attack and defence: the approaches, the posts that watch them, and what breaks a scenario."""
