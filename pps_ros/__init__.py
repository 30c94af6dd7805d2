"""The ROS 2 nodes: thin wrappers around `pps_core`."""
