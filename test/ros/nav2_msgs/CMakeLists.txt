cmake_minimum_required(VERSION 3.20)
project(nav2_msgs)

foreach(package ament_cmake rosidl_default_generators geometry_msgs nav_msgs std_msgs)
  find_package(${package} REQUIRED)
endforeach()
rosidl_generate_interfaces(${PROJECT_NAME}
  action/ComputePathToPose.action action/FollowPath.action
  DEPENDENCIES geometry_msgs nav_msgs std_msgs)
ament_package()
