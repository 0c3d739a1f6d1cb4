"""The runs that are kept under paper/results, and the page that is made from them."""
