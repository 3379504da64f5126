# The position estimate jumps by 2 m, unannounced.
airframe: x500
wind: {mean: [0, 5, 0]}
faults:
  - {kind: position_jump, at: 25, size: 2}
