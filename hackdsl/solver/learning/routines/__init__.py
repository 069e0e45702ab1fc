"""The kernel routines that encode positions, evaluate networks and train them."""
