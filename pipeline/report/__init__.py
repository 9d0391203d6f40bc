"""The operator's report: static pages, and the drawings in them."""
