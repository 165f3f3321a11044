"""The meshes of a landscape: its ground with a painted map, the earthworks under the tracks, and its features."""
