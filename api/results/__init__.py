"""What the workflows return, and how it is printed and saved."""
