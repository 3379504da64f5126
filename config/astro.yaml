# What astro.launch.py starts from. A file given as config:= goes on top.
/**:
  ros__parameters:
    path:
      kind: hover
    flight:
      arm: false
      finish: hold
    limits:
      speed: 3.0
      horizontal_accel: 2.5
    safety:
      strict: true
      min_height: 2.0  # the Astro caps its tilt at 12° below this
      fence_margin: 2.5
