"""Published fast-training methods, each written to the protocol that a user's own follows."""
