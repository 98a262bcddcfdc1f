"""Many runs at once, and the stability of their results."""
