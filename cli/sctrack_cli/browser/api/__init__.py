"""The routes, one module for each part of the page. Experiments are named in the query, as names may hold slashes."""
