# A target on a figure-eight that reports its position at 10 Hz, 100 ms late.
airframe: x500
wind: {mean: [0, 5, 0]}
target: {path: eight}
settings:
  path: {kind: target}
