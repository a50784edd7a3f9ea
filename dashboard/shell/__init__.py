"""What surrounds every page: the navigation, the scenario's controls, and the address."""
