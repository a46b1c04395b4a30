"""What many observers see between them, with few rays for each and one cast for all that are alike."""
