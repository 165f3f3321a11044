"""Find a track's ordered centre line in a picture. `trace` runs the stages.

1. `picture`, `rasterisation`: decode the file at a working size.
2. `regions`, `quadrilaterals`, `flattening`: find a photo inside margins and a sheet inside a photo, and flatten it.
3. `choice` finds a region's line. A robot's map goes to `occupancy`, and a chart loses its axes in `charts`. Then:
   - `palette`, `segmentation`, `road_edges`, `rings`, `joined_marks`: make several foreground masks.
   - `layers`: split each mask by line width.
   - `skeleton`: thin each layer, and cut the skeleton into branches at its junctions.
   - `links`, `matching`: join the branches into routes.
   - `scoring`, `search`, `selection`, `explanation`: score the routes of all masks by one measure, and choose one.
   - `validation`: refuse a choice that is unconvincing or ambiguous.
   - `false_crossings`, `refinement`, `tips`, `road_widths`, `markers`: correct and centre it, and find its start.
4. `steering` checks that line against the user's points, and follows them itself where it fails.

Images and masks are (H, W) arrays, indexed by row and then column. Points are (..., 2) arrays of x (the column)
and y (the row). Since y points down, "right" and "left" are as seen in the picture.
Names that end in `_PX` are in pixels, `_WIDTHS` in line widths, and `_SIDES` in the picture's longer side.
"""
