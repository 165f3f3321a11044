"""Find a track's ordered centre line in a picture. `trace` runs the stages.

1. `picture`, `rasterisation`: decode the file at a working size.
2. `palette`, `segmentation`, `road_edges`: make several foreground masks.
3. `layers`: split each mask by line width.
4. `skeleton`: thin each layer, and cut the skeleton into branches at its junctions.
5. `links`, `matching`: join the branches into routes.
6. `scoring`, `search`, `selection`: score the routes of all masks by one measure, and choose one.
7. `validation`: refuse a choice that is unconvincing or ambiguous.
8. `false_crossings`, `refinement`, `markers`: correct the route, centre it, and find its start.

Images and masks are (H, W) arrays, indexed by row and then column. Points are (..., 2) arrays of x (the column)
and y (the row). Since y points down, "right" and "left" are as seen in the picture.
Names that end in `_PX` are in pixels, `_WIDTHS` in line widths, and `_SIDES` in the picture's longer side.
"""
