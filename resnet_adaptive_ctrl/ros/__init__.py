"""The ROS 2 nodes and links: the only importer of rclpy."""
