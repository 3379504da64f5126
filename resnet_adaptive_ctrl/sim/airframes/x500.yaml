# PX4's x500 in Gazebo with SENS_GPS0_DELAY 0, fitted to recorded flights.
# Every other value is the default in airframe.py.
skew_s: 0.0
