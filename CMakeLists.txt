cmake_minimum_required(VERSION 3.20)
project(resnet_adaptive_ctrl)

option(INSTALL_SOURCES "Install the Python sources. Off where pip installs them." ON)

find_package(ament_cmake REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} msg/Event.msg msg/Telemetry.msg
  DEPENDENCIES builtin_interfaces)

# The messages already make a Python package of this name, so ament_python_install_package would
# clash. The sources are laid over it instead.
if(INSTALL_SOURCES)
  install(DIRECTORY ${PROJECT_NAME} DESTINATION ${PYTHON_INSTALL_DIR}
    PATTERN "*.pyc" EXCLUDE PATTERN "*.nb[ci]" EXCLUDE)
endif()
install(PROGRAMS scripts/controller scripts/resnet-ctrl scripts/vehicle
  DESTINATION lib/${PROJECT_NAME})
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN "*.pyc" EXCLUDE)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(ros test/ros TIMEOUT 900)
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
