"""What the answers come to: measures, tables, the report and power."""
