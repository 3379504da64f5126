# The x500 with stock parameters, which assume a GPS delay that Gazebo does not have.
skew_s: 0.11
velocity_skew_s: 0.11
