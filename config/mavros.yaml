# Only the plugins that the controller uses: each costs processor time.
/**:
  ros__parameters:
    plugin_denylist: ["*"]
    plugin_allowlist: [sys_status, sys_time, command, imu, local_position, param, setpoint_raw]

# Once synchronised, odometry carries the autopilot's time of measurement.
/**/time:
  ros__parameters:
    timesync_rate: 10.0
