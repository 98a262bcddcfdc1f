"""From a table of measurements to the values that a method starts from."""
