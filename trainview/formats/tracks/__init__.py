"""Files that hold only a track."""
