"""The one place that reads users' YAML and CSV files, as people really save them."""

from pps_core.files.documents import Document, load_schema, read_yaml
from pps_core.files.tables import Table, read_table

__all__ = ["Document", "Table", "load_schema", "read_table", "read_yaml"]
