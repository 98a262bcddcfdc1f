"""What measurements, a cell's context and repeats add to any reconstruction."""
