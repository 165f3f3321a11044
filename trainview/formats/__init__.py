"""Files to and from tracks and scenes."""
