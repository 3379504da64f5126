# PX4's position and velocity cascade at stock gains, with feedforward.
/**:
  ros__parameters:
    preset: pid
    law: pid
    safety:
      max_error: 2.5
