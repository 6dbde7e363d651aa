"""Long work: the job queue and its workers."""
