"""Questions about many units or much ground at once."""
