"""From files and options to tracks, runs and scenes, in three steps: resolve, align, build."""
