# The same wind with gusts.
airframe: x500
wind: {mean: [0, 5, 0], gust: 1.2}
