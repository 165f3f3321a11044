"""Files out: videos, pictures, charts, tracks and scene files."""
