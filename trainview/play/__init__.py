"""What is steered live. It runs at a fixed step and is recorded, so that it too is a function of time."""
