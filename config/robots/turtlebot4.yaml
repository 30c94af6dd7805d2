# TurtleBot 4. Undock it first: on its dock the laser is switched off.
#   ros2 action send_goal /undock irobot_create_msgs/action/Undock '{}'
# Its Create 3 base limits reversing, since it has no cliff sensors at the back. On a floor without
# drops, lift that limit, or a reversing step of a grid task ends in "no progress":
#   ros2 param set /_do_not_use/motion_control safety_override backup_only   # Jazzy
#   ros2 param set /motion_control safety_override backup_only               # Humble
/**:
  ros__parameters:
    stamped: true  # false on Humble
    max_speed: 0.22
    max_turn: 0.9
    robot_radius: 0.22
    require_scan: true
    scan_x: -0.04
    scan_yaw: 1.5708  # the laser is mounted a quarter turn to the left
    scan_min_range: 0.16  # the posts of its tower stand within this
