"""The flight loop: phases, preflight checks and monitors. Time is an argument."""
