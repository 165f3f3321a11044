"""Meshes and widgets to pixels.

Without a GPU, cost follows the triangles and points that reach the rasteriser, once for each pane. So each kind
of thing is one batch of vertices that all panes share. Each pane draws its own list of indices, after frustum
culling and a choice of level of detail. Everything is drawn in car lengths from the scene's middle.
"""
