"""Options that hold a list as one word."""

import unicodedata


def split_list(option: str | int) -> list[str]:
    """The entries between commas. Full-width digits and commas are as good as plain ones."""
    text = unicodedata.normalize("NFKC", str(option)).replace("、", ",")
    return [entry.strip() for entry in text.split(",") if entry.strip()]
