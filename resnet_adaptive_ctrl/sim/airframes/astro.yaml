# An Astro-like aircraft. Only the hover thrust is Freefly's figure; nothing was measured on one.
# `resnet-ctrl identify` makes a file for your own aircraft.
hover_thrust: 0.40          # published, with a 1.5 kg payload
hover_thrust_setting: 0.34  # published default
attitude_gain: 3.0          # assumed: PX4 cites 2.8 to 3.2 for large vehicles
rate_lag_s: 0.07            # assumed
delay_s: 0.04               # assumed
max_tilt_deg: 35.0          # assumed
motor_lag_s: 0.06           # assumed
lift_gain: 1.2              # assumed
lift_curve: 0.1             # assumed
drag: 0.25                  # assumed
axial_drag: 0.1             # assumed
body_drag: 0.01             # assumed
skew_s: 0.02                # assumed
position_wander: 0.04       # assumed
velocity_wander: 0.025      # assumed
position_noise: 0.0005      # assumed
velocity_noise: 0.003       # assumed
attitude_noise: 0.0003      # assumed
jitter_s: 0.004             # assumed
