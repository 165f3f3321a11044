"""Bytes to plain records, and back. Nothing here fits, integrates or assembles."""
