"""Army builders' lists: each reader gives an `Army`, which `enlist` puts on a map."""
