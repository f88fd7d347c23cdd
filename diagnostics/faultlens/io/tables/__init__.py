"""The one reader of tables of records, as people save them. `records.read_table` is the way in."""
