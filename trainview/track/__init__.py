"""Track geometry: an arc-length spline with frames, its crossings and its elevation."""
