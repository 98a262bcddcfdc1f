"""Laying a network out, and drawing it."""
