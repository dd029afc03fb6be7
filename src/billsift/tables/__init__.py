"""Reading the tables that users bring: label tables and vendor lists."""
