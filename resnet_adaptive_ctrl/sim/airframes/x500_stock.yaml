# The x500 with stock parameters, which assume a GPS delay that Gazebo does not have.
# In the recordings the position leads the truth by 0.13 s, and the velocity estimate by 0.06 s.
skew_s: 0.13
velocity_skew_s: 0.07
