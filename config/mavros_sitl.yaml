# A simulator's clock drifts from the wall clock, so stamps stay on the autopilot's own.
/**/time:
  ros__parameters:
    timesync_mode: PASSTHROUGH
    timesync_rate: 0.0
