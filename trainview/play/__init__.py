"""Driving and walking. Each is simulated at a fixed time step and recorded, so that it too is a function of time."""
