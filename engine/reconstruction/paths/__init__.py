"""The parts that the methods which rank paths are made of."""
