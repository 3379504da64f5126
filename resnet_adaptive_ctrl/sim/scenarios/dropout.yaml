# Odometry stops for a second on the path.
airframe: x500
wind: {mean: [0, 5, 0]}
faults:
  - {kind: dropout, at: 25, seconds: 1}
