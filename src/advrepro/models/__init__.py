"""The networks. Each takes pixels in [0, 1] and returns logits."""
