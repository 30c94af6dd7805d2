cmake_minimum_required(VERSION 3.20)
project(pps_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

# colcon stops at the first package.xml and would never find the interfaces, so they are built here.
include(ExternalProject)
ExternalProject_Add(pps_interfaces
  SOURCE_DIR "${PROJECT_SOURCE_DIR}/pps_interfaces"
  CMAKE_ARGS
    "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
    "-DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX}"
    "-DPython3_EXECUTABLE=${Python3_EXECUTABLE}"
  BUILD_ALWAYS TRUE
  INSTALL_COMMAND ""
)
# They are installed with the rest, and so under any DESTDIR, as a binary package needs.
ExternalProject_Get_Property(pps_interfaces BINARY_DIR)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  \"${CMAKE_COMMAND}\" --install \"${BINARY_DIR}\" --prefix \"\${CMAKE_INSTALL_PREFIX}\")")

ament_python_install_package(pps_core)
ament_python_install_package(pps_ros)
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

# Install a program that calls `main` in a module.
function(install_program name module destination)
  set(program "${PROJECT_BINARY_DIR}/programs/${name}")
  file(CONFIGURE OUTPUT "${program}" CONTENT [[
#!${Python3_EXECUTABLE}
import contextlib

with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C while it is still importing
    from ${module} import main

    main()
]])
  file(CHMOD "${program}" PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${program}" DESTINATION "${destination}")
endfunction()

install_program(pps pps_core.cli bin)
foreach(node study tablet scene driver sim_robot ask_planner)
  install_program(${node} pps_ros.${node} lib/${PROJECT_NAME})
endforeach()

# The tests that need only rosdep's packages. `make test` adds those with a browser and with DDS.
if(BUILD_TESTING)
  enable_testing()
  foreach(area discrete tutor simulation files study formats)
    add_test(NAME ${area} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
      COMMAND "${Python3_EXECUTABLE}" -m pytest test/${area}
        "--junit-xml=${PROJECT_BINARY_DIR}/test_results/${area}.xml")
  endforeach()
endif()

ament_package()
