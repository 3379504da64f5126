# An Astro-like aircraft, started in mid-air within the limits of a first flight.
airframe: astro
wind: {mean: [0, 3, 0], gust: 0.5}
start: {position: [0, 0, 5], yaw_deg: 60}
settings:
  flight: {finish: hold}
  limits: {speed: 3, horizontal_accel: 2.5}
  safety: {strict: true, min_height: 2, fence_margin: 2.5}
