"""X, Y and Z, and the wording of independence."""
