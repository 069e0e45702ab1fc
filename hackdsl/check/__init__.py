"""Check names, types and secrecy, and lower each scene to a plan."""
