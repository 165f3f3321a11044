"""What exists, and how it is described."""
