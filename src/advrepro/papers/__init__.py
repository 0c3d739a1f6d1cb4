"""What is particular to the papers: each one's runs, items and quantities, and their report."""
