"""A simulated vehicle that stands where MAVROS or the XRCE agent stands."""
