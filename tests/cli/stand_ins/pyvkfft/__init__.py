"""Stands in for pyvkfft."""
