"""One module per page or group of pages, each with a `blueprint` that `app.PAGES` lists."""
