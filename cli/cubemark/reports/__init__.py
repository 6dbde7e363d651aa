"""Reports: single HTML files that need no server, script or network. A track's template extends `base.html`."""
