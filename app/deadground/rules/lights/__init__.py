"""Which targets are lit. A flare or a searchlight lights those whose tops it can see."""
