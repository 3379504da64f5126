# The pilot takes over on the path.
airframe: x500
wind: {mean: [0, 5, 0]}
faults:
  - {kind: pilot, at: 25}
