"""What every service stands on: settings, database, blobs, jobs, clients, errors, logs and metrics."""
