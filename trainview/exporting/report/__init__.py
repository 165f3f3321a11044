"""The report of a comparison: one web page that needs no network. Python works all out, and the page shows it."""
