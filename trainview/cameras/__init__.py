"""Where each pane looks from, as a function of time."""
