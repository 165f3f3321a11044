"""From a record to a log: one stage maps columns to roles, one settles units, and one cleans."""
