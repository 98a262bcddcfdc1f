"""From a file, a sheet or a script's data to text or XML."""
