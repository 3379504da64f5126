# One tick of the flight loop, in SI units and the local east-north-up frame.
# A value that does not apply in this phase is NaN.

uint8 IDLE=0
uint8 ENGAGING=1
uint8 TAKEOFF=2
uint8 ENTRY=3
uint8 TRACKING=4
uint8 STOPPING=5
uint8 FALLBACK=6
uint8 BRAKING=7
uint8 HANDOVER=8
uint8 LANDING=9
uint8 DONE=10
uint8 RELEASED=11

builtin_interfaces/Time stamp
# The flight loop's own clock, which never steps.
float64 time

float64[3] position
float64[3] velocity
# Quaternion x, y, z, w that turns the body frame into the local frame.
float64[4] attitude
# Known in simulation only.
float64[3] true_position

float64[3] reference_position
float64[3] reference_velocity
float64[3] reference_acceleration
float64[3] reference_jerk
float64[3] reference_snap
# reference_position less position.
float64[3] error

# The acceleration setpoint that was sent, without gravity.
float64[3] command
# These four add up to the command before its limits.
float64[3] feedforward
float64[3] feedback
float64[3] network
float64[3] bias
# The disturbance acting on the aircraft, as measured and as the learned model has it.
float64[3] measured_disturbance
float64[3] learned_disturbance

float64 weight_norm
# The identified attitude lag and vertical gain.
float64 lag
float64 lift_gain
# Computing time of this tick.
float64 tick_seconds
uint8 phase
bool saturated
