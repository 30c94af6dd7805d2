"""What the driver and the simulated base decide and compute. Nothing here imports ROS."""
