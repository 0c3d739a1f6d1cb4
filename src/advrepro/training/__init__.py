"""Fine-tuning and adversarial training, in one loop."""
