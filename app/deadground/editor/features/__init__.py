"""One folder for each feature, with its commands, panels, dialogs and tools. Each has `feature.install`."""
