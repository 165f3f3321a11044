"""Readers of logs: files that hold a row of values for each point."""
