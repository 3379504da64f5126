# The x500 in a steady 5 m/s wind that blows north.
airframe: x500
wind: {mean: [0, 5, 0]}
