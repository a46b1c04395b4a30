"""What is seen and heard while units move. A time is a share of the turn, from 0 to 1."""
