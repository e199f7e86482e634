"""The lineage browser: a JSON API over a store (api/), and the page that uses it (static/)."""
