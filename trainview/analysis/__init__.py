"""Runs against a track and against each other: fitting, laps, gaps and the chart."""
