"""Import of a picture to trace over."""
