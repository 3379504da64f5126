"""Fly an installed PX4 through `ros2 launch`, for the benchmarks and for test/sitl."""
