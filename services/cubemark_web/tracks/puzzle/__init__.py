"""The puzzle track on the site."""
