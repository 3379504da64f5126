# Something that happened: a change of phase or of a setting, a fault, a refusal.

uint8 INFO=0
uint8 WARNING=1
uint8 ERROR=2

builtin_interfaces/Time stamp
# The flight loop's own clock, as in Telemetry.
float64 time
uint8 level
# A short stable word, such as "phase" or "fault".
string kind
string text
