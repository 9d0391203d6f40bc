"""The Parquet tables, and the only code that writes them."""
