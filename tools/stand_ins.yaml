# Field tables of the mavros_msgs 2.12 and px4_msgs 1.16 interfaces that the tests need, each with
# the type hash of the real one. Constants, which the hash does not cover, are a selection.
mavros_msgs/msg/State:
  hash: RIHS01_11ba7686163d22281871f1cb42557e8957407469b0be813bdb1a8922c66e3131
  lines: >-
    string MODE_PX4_MANUAL=MANUAL, string MODE_PX4_ACRO=ACRO, string MODE_PX4_ALTITUDE=ALTCTL,
    string MODE_PX4_POSITION=POSCTL, string MODE_PX4_OFFBOARD=OFFBOARD,
    string MODE_PX4_STABILIZED=STABILIZED, string MODE_PX4_RATTITUDE=RATTITUDE,
    string MODE_PX4_MISSION=AUTO.MISSION, string MODE_PX4_LOITER=AUTO.LOITER,
    string MODE_PX4_RTL=AUTO.RTL, string MODE_PX4_LAND=AUTO.LAND, string MODE_PX4_RTGS=AUTO.RTGS,
    string MODE_PX4_READY=AUTO.READY, string MODE_PX4_TAKEOFF=AUTO.TAKEOFF, std_msgs/Header header,
    bool connected, bool armed, bool guided, bool manual_input, string mode, uint8 system_status
mavros_msgs/msg/ExtendedState:
  hash: RIHS01_19ff8d10f52aacba28d9879707d3195c9a9eff3af1ba2f7e40b55eea734e7b20
  lines: >-
    uint8 LANDED_STATE_UNDEFINED=0, uint8 LANDED_STATE_ON_GROUND=1, uint8 LANDED_STATE_IN_AIR=2,
    uint8 LANDED_STATE_TAKEOFF=3, uint8 LANDED_STATE_LANDING=4, std_msgs/Header header,
    uint8 vtol_state, uint8 landed_state
mavros_msgs/msg/PositionTarget:
  hash: RIHS01_594c39cea4484f1cb007adf04b29a78bae77f29358c974ea5e849542ed168303
  lines: >-
    uint8 FRAME_LOCAL_NED=1, uint8 FRAME_LOCAL_OFFSET_NED=7, uint8 FRAME_BODY_NED=8,
    uint8 FRAME_BODY_OFFSET_NED=9, uint16 IGNORE_PX=1, uint16 IGNORE_PY=2, uint16 IGNORE_PZ=4,
    uint16 IGNORE_VX=8, uint16 IGNORE_VY=16, uint16 IGNORE_VZ=32, uint16 IGNORE_AFX=64,
    uint16 IGNORE_AFY=128, uint16 IGNORE_AFZ=256, uint16 FORCE=512, uint16 IGNORE_YAW=1024,
    uint16 IGNORE_YAW_RATE=2048, std_msgs/Header header, uint8 coordinate_frame, uint16 type_mask,
    geometry_msgs/Point position, geometry_msgs/Vector3 velocity,
    geometry_msgs/Vector3 acceleration_or_force, float32 yaw, float32 yaw_rate
mavros_msgs/msg/EstimatorStatus:
  hash: RIHS01_6fb74b9c2ba0434ca7fba66236fbd7a9653dae0d0b641daffa4ecae8c450df45
  lines: >-
    std_msgs/Header header, bool attitude_status_flag, bool velocity_horiz_status_flag,
    bool velocity_vert_status_flag, bool pos_horiz_rel_status_flag, bool pos_horiz_abs_status_flag,
    bool pos_vert_abs_status_flag, bool pos_vert_agl_status_flag, bool const_pos_mode_status_flag,
    bool pred_pos_horiz_rel_status_flag, bool pred_pos_horiz_abs_status_flag,
    bool gps_glitch_status_flag, bool accel_error_status_flag
mavros_msgs/srv/CommandBool:
  hash: RIHS01_eba73829da4af65d1019131d82f8eccae15d38717bf21409ed5187dd9bae73dc
  lines: >-
    bool value, ---, bool success, uint8 result
mavros_msgs/srv/SetMode:
  hash: RIHS01_16fc7ce085f4d07d5dd677238b42ef922d2a8aef71fabe6ad18b2ea52c9124da
  lines: >-
    uint8 base_mode, string custom_mode, ---, bool mode_sent
mavros_msgs/srv/CommandTOL:
  hash: RIHS01_03faac8deec2f89820ff196f8835713a58692713cb164cea25a0022c2b8e4ffe
  lines: >-
    float32 min_pitch, float32 yaw, float32 latitude, float32 longitude, float32 altitude, ---,
    bool success, uint8 result
mavros_msgs/srv/CommandLong:
  hash: RIHS01_4eba263db07465d64c8b51c68b29d0e649c6761043838cc701b226bc9a813214
  lines: >-
    bool broadcast, uint16 command, uint8 confirmation, float32 param1, float32 param2,
    float32 param3, float32 param4, float32 param5, float32 param6, float32 param7, ---,
    bool success, uint8 result
mavros_msgs/srv/CommandInt:
  hash: RIHS01_647bfe43c506466607f2e03c474dc3db9a4501c76854f94d350cd7b80213166b
  lines: >-
    bool broadcast, uint8 frame, uint16 command, uint8 current, uint8 autocontinue, float32 param1,
    float32 param2, float32 param3, float32 param4, int32 x, int32 y, float32 z, ---, bool success
mavros_msgs/srv/MessageInterval:
  hash: RIHS01_f55b0f36f9bcfa4e87a6b26813889b9c7b12a9430cdc704eb463866289a81893
  lines: >-
    uint32 message_id, float32 message_rate, ---, bool success
px4_msgs/msg/VehicleOdometry:
  hash: RIHS01_4295b96ad312084aa35c84bdcec65ba2f57eb4f6a293d57d52d95acbe99ff817
  lines: >-
    uint32 MESSAGE_VERSION=0, uint8 POSE_FRAME_UNKNOWN=0, uint8 POSE_FRAME_NED=1,
    uint8 POSE_FRAME_FRD=2, uint8 VELOCITY_FRAME_UNKNOWN=0, uint8 VELOCITY_FRAME_NED=1,
    uint8 VELOCITY_FRAME_FRD=2, uint8 VELOCITY_FRAME_BODY_FRD=3, uint64 timestamp,
    uint64 timestamp_sample, uint8 pose_frame, float32[3] position, float32[4] q,
    uint8 velocity_frame, float32[3] velocity, float32[3] angular_velocity,
    float32[3] position_variance, float32[3] orientation_variance, float32[3] velocity_variance,
    uint8 reset_counter, int8 quality
px4_msgs/msg/VehicleLocalPosition:
  hash: RIHS01_690ad535169297241c696494adbd98bbdc45566645026fe7963513a29a1bf144
  lines: >-
    uint32 MESSAGE_VERSION=0, uint64 timestamp, uint64 timestamp_sample, bool xy_valid,
    bool z_valid, bool v_xy_valid, bool v_z_valid, float32 x, float32 y, float32 z,
    float32[2] delta_xy, uint8 xy_reset_counter, float32 delta_z, uint8 z_reset_counter, float32 vx,
    float32 vy, float32 vz, float32 z_deriv, float32[2] delta_vxy, uint8 vxy_reset_counter,
    float32 delta_vz, uint8 vz_reset_counter, float32 ax, float32 ay, float32 az, float32 heading,
    float32 heading_var, float32 unaided_heading, float32 delta_heading,
    uint8 heading_reset_counter, bool heading_good_for_control, float32 tilt_var, bool xy_global,
    bool z_global, uint64 ref_timestamp, float64 ref_lat, float64 ref_lon, float32 ref_alt,
    bool dist_bottom_valid, float32 dist_bottom, float32 dist_bottom_var, float32 delta_dist_bottom,
    uint8 dist_bottom_reset_counter, uint8 dist_bottom_sensor_bitfield, float32 eph, float32 epv,
    float32 evh, float32 evv, bool dead_reckoning, float32 vxy_max, float32 vz_max,
    float32 hagl_min, float32 hagl_max_z, float32 hagl_max_xy
px4_msgs/msg/VehicleStatus:
  hash: RIHS01_828bddbb7d4c2aa6ad93757955f6893be1ec5d8f11885ec7715bcdd76b5226c9
  lines: >-
    uint32 MESSAGE_VERSION=1, uint8 ARMING_STATE_DISARMED=1, uint8 ARMING_STATE_ARMED=2,
    uint8 NAVIGATION_STATE_MANUAL=0, uint8 NAVIGATION_STATE_ALTCTL=1,
    uint8 NAVIGATION_STATE_POSCTL=2, uint8 NAVIGATION_STATE_AUTO_LOITER=4,
    uint8 NAVIGATION_STATE_AUTO_RTL=5, uint8 NAVIGATION_STATE_POSITION_SLOW=6,
    uint8 NAVIGATION_STATE_OFFBOARD=14, uint8 NAVIGATION_STATE_AUTO_TAKEOFF=17,
    uint8 NAVIGATION_STATE_AUTO_LAND=18, uint64 timestamp, uint64 armed_time, uint64 takeoff_time,
    uint8 arming_state, uint8 latest_arming_reason, uint8 latest_disarming_reason,
    uint64 nav_state_timestamp, uint8 nav_state_user_intention, uint8 nav_state,
    uint8 executor_in_charge, uint32 valid_nav_states_mask, uint32 can_set_nav_states_mask,
    uint16 failure_detector_status, uint8 hil_state, uint8 vehicle_type, bool failsafe,
    bool failsafe_and_user_took_over, uint8 failsafe_defer_state, bool gcs_connection_lost,
    uint8 gcs_connection_lost_counter, bool high_latency_data_link_lost, bool is_vtol,
    bool is_vtol_tailsitter, bool in_transition_mode, bool in_transition_to_fw, uint8 system_type,
    uint8 system_id, uint8 component_id, bool safety_button_available, bool safety_off,
    bool power_input_valid, bool usb_connected, bool open_drone_id_system_present,
    bool open_drone_id_system_healthy, bool parachute_system_present, bool parachute_system_healthy,
    bool rc_calibration_in_progress, bool calibration_enabled, bool pre_flight_checks_pass
px4_msgs/msg/TrajectorySetpoint:
  hash: RIHS01_9a7deb0cb7db5e52b441169a284b90188c4efdf06b302d55cb1db33ca0358c1a
  lines: >-
    uint32 MESSAGE_VERSION=0, uint64 timestamp, float32[3] position, float32[3] velocity,
    float32[3] acceleration, float32[3] jerk, float32 yaw, float32 yawspeed
px4_msgs/msg/OffboardControlMode:
  hash: RIHS01_e87463f252f320d2f197d1feadd643b8645e5ef53a2b158dccfdf11372e00f9f
  lines: >-
    uint64 timestamp, bool position, bool velocity, bool acceleration, bool attitude,
    bool body_rate, bool thrust_and_torque, bool direct_actuator
px4_msgs/msg/VehicleCommand:
  hash: RIHS01_1f0ab537807e2e20e04826633ea2c52e5431bea8eb0187152ff23bd07f1dd30b
  lines: >-
    uint32 MESSAGE_VERSION=0, uint16 VEHICLE_CMD_NAV_LAND=21, uint16 VEHICLE_CMD_DO_SET_MODE=176,
    uint16 VEHICLE_CMD_COMPONENT_ARM_DISARM=400, uint64 timestamp, float32 param1, float32 param2,
    float32 param3, float32 param4, float64 param5, float64 param6, float32 param7, uint32 command,
    uint8 target_system, uint8 target_component, uint8 source_system, uint16 source_component,
    uint8 confirmation, bool from_external
px4_msgs/msg/VehicleCommandAck:
  hash: RIHS01_36038d69f9db90980fb8fe154f27f22dffed0c35e530b32413cf0456aa8a29e2
  lines: >-
    uint32 MESSAGE_VERSION=0, uint8 VEHICLE_CMD_RESULT_ACCEPTED=0,
    uint8 VEHICLE_CMD_RESULT_TEMPORARILY_REJECTED=1, uint8 VEHICLE_CMD_RESULT_DENIED=2,
    uint8 VEHICLE_CMD_RESULT_UNSUPPORTED=3, uint8 VEHICLE_CMD_RESULT_FAILED=4,
    uint8 VEHICLE_CMD_RESULT_IN_PROGRESS=5, uint8 VEHICLE_CMD_RESULT_CANCELLED=6, uint64 timestamp,
    uint32 command, uint8 result, uint8 result_param1, int32 result_param2, uint8 target_system,
    uint16 target_component, bool from_external
px4_msgs/msg/VehicleLandDetected:
  hash: RIHS01_ced22fc1699e2a3746a1fa86aa4b5463b42f5b9c97e7913063365a04d8324901
  lines: >-
    uint32 MESSAGE_VERSION=0, uint64 timestamp, bool freefall, bool ground_contact,
    bool maybe_landed, bool landed, bool in_ground_effect, bool in_descend, bool has_low_throttle,
    bool vertical_movement, bool horizontal_movement, bool rotational_movement,
    bool close_to_ground_or_skipped_check, bool at_rest
px4_msgs/msg/VehicleControlMode:
  hash: RIHS01_edb7e835846bc77720fa87a0fb0a150051d02f0a5fad41168031a73a49ba527c
  lines: >-
    uint32 MESSAGE_VERSION=0, uint64 timestamp, bool flag_armed,
    bool flag_multicopter_position_control_enabled, bool flag_control_manual_enabled,
    bool flag_control_auto_enabled, bool flag_control_offboard_enabled,
    bool flag_control_position_enabled, bool flag_control_velocity_enabled,
    bool flag_control_altitude_enabled, bool flag_control_climb_rate_enabled,
    bool flag_control_acceleration_enabled, bool flag_control_attitude_enabled,
    bool flag_control_rates_enabled, bool flag_control_allocation_enabled,
    bool flag_control_termination_enabled, uint8 source_id
px4_msgs/msg/BatteryStatus:
  hash: RIHS01_6e223662be66b8bc7f04a210f1c38c23206062125588a6dd74189d4975d8b28f
  lines: >-
    uint32 MESSAGE_VERSION=0, uint64 timestamp, bool connected, float32 voltage_v,
    float32 current_a, float32 current_average_a, float32 discharged_mah, float32 remaining,
    float32 scale, float32 time_remaining_s, float32 temperature, uint8 cell_count, uint8 source,
    uint8 priority, uint16 capacity, uint16 cycle_count, uint16 average_time_to_empty,
    uint16 serial_number, uint16 manufacture_date, uint16 state_of_health, uint16 max_error,
    uint8 id, uint16 interface_error, float32[14] voltage_cell_v, float32 max_cell_voltage_delta,
    bool is_powering_off, bool is_required, uint16 faults, uint8 warning,
    float32 full_charge_capacity_wh, float32 remaining_capacity_wh, uint16 over_discharge_count,
    float32 nominal_voltage, float32 internal_resistance_estimate, float32 ocv_estimate,
    float32 ocv_estimate_filtered, float32 volt_based_soc_estimate, float32 voltage_prediction,
    float32 prediction_error, float32 estimation_covariance_norm
