"""Ways to do the same arithmetic sooner. Each is tested against the plain way."""
