"""Exports, figures and reports."""
