"""Questions to a trained model: what it predicts, and how to steer it."""
