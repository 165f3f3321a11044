"""Picture to ordered centre line: picture, ink, pieces, route, centre. `trace` runs the stages."""
