# Incremental nonlinear dynamic inversion on the measured tilt.
/**:
  ros__parameters:
    preset: indi
    law: indi
