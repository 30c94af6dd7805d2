"""What a binary package and a downstream package get from the build."""

import subprocess

from ros import workspace

FILES = {
    "package.xml": """<package format="3">
  <name>downstream</name><version>0.0.0</version><description>A test</description>
  <maintainer email="a@example.org">A</maintainer><license>None</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>pps_ros</depend>
  <export><build_type>ament_cmake</build_type></export>
</package>""",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(downstream CXX C)
find_package(ament_cmake REQUIRED)
find_package(pps_interfaces REQUIRED)
add_library(listener SHARED listener.cpp)
target_link_libraries(listener ${pps_interfaces_TARGETS})
install(TARGETS listener DESTINATION lib)
ament_package()""",
    "listener.cpp": """#include <pps_interfaces/msg/step.hpp>
size_t places(const pps_interfaces::msg::Step & step) { return step.route.size(); }""",
}


def run(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def test_destdir_gets_the_interfaces_and_a_downstream_package_builds_on_them(tmp_path):
    stage, environment = tmp_path / "stage", workspace.underlay()
    build = workspace.WORKSPACE / "build" / "pps_ros"
    run(["cmake", "--install", build], env=environment | {"DESTDIR": str(stage)})
    prefix = stage / workspace.PREFIX.relative_to("/")
    assert (prefix / "share/ament_index/resource_index/packages/pps_interfaces").exists()
    assert list(prefix.glob("**/pps_interfaces/msg/_step.py"))

    source = tmp_path / "src" / "downstream"
    source.mkdir(parents=True)
    manual = (workspace.REPOSITORY / "docs" / "ros.md").read_text()
    for line in ("<depend>pps_ros</depend>", "find_package(pps_interfaces REQUIRED)"):
        assert line in manual and line in "".join(FILES.values())
    for name, text in FILES.items():
        (source / name).write_text(text)
    for name in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH"):  # only what the package would hold
        environment[name] = f"{prefix}:{environment.get(name, '')}"
    run(["colcon", "build", "--base-paths", "src"], cwd=tmp_path, env=environment)
    assert (tmp_path / "install/downstream/lib/liblistener.so").exists()
