"""One typed client per service. Get one with `runtime.client(GenerationClient)`."""
