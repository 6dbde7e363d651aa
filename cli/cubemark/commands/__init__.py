"""One module per command, each with a Typer `app`. `cubemark.main` imports only the one that is called."""
