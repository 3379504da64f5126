# The aircraft becomes 25 % heavier on the path.
airframe: x500
wind: {mean: [0, 5, 0]}
faults:
  - {kind: payload, at: 25, size: 0.25}
