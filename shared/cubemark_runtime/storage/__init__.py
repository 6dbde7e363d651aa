"""Where state is kept: the database, blobs and backups."""
