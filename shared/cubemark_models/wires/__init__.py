"""The HTTP interfaces of providers, one to a module: the request to send, and how to read the answer."""
