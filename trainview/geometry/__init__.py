"""Meshes for everything that is seen. Nothing here imports VTK."""
