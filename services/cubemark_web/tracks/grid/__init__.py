"""The grid track on the site."""
