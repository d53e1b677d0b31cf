"""The Data tool: tables from a sheet of cases, and samples as such a sheet."""
