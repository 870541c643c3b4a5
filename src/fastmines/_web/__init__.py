"""The browser game: a small JSON API over `Game`, and the page that draws it."""
