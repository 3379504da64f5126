# The figure-eight in 10 s a lap.
airframe: x500
wind: {mean: [0, 5, 0]}
settings:
  path: {lap_s: 10}
