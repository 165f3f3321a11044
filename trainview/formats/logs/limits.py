"""The size limits that several formats share."""

MB = 1_000_000
MAX_TEXT_BYTES = 500 * MB
MAX_MARKUP_BYTES = 40 * MB  # parsed, XML and JSON take up to twenty times their size
TOO_LARGE = "Keep only the part that you need."
