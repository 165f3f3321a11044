"""Readers of 3D models."""
