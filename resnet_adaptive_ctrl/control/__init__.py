"""The network and the control laws: arrays in, arrays out, no clock and no I/O."""
