"""The interactive window: the only place that reads a clock."""
