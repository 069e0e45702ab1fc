"""The public API. Import its names from `hackdsl`."""
