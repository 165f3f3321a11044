"""The `trainview` command."""
