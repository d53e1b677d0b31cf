"""Cases: reading them from sheets, and writing samples as such a sheet."""
