"""The scene track on the site."""
