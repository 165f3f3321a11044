"""From a scene and a time to pixels.

Without a GPU, cost follows the triangles and points that reach the rasteriser, once for each pane. So
each kind of thing is one batch of vertices that all panes share, and each pane draws only the indices
that it can see, as finely as it can see them. Everything is drawn in car lengths from the scene's middle.
"""
