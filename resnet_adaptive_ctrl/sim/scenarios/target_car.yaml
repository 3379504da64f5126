# A target that drives like a car and reports its position at 10 Hz, 100 ms late.
airframe: x500
wind: {mean: [0, 5, 0]}
target: {path: car}
settings:
  path: {kind: target}
