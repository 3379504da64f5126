# The x500 with stock parameters, which assume a GPS delay that Gazebo does not have.
# In the recordings both estimates lead the truth.
skew_s: 0.13
velocity_skew_s: 0.13
