"""The report as text, JSON and a page. These know nothing of statistics."""
