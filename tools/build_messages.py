"""Build this package's messages into the running virtual environment.

Where mavros_msgs or px4_msgs is not installed, a stand-in with the few types that the tests need
is built too. Its sources exist only inside the environment, where colcon does not look.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import yaml
from ament_index_python import get_packages_with_prefixes

TOOLS = Path(__file__).resolve().parent
PREFIX = Path(sys.prefix)
SITE = Path(sysconfig.get_path("purelib"))
WORK = PREFIX / "messages"

CMAKE_LISTS = """cmake_minimum_required(VERSION 3.20)
project({name})
find_package(ament_cmake REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
rosidl_generate_interfaces({name} {files} {dependencies})
ament_package()
"""
PACKAGE_XML = """<package format="3">
  <name>{name}</name>
  <version>0.0.0</version>
  <description>A stand-in for tests.</description>
  <maintainer email="maintainers@example.org">resnet_adaptive_ctrl</maintainer>
  <license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
"""


def repair_wheels() -> None:
    """Point the wheels' CMake files at this Python, instead of the one that built them."""
    for path in PREFIX.glob("share/*/cmake/*.cmake"):
        text = path.read_text()
        mended = re.sub(r'/opt/python/[^;"]*numpy[^;"]*', np.get_include(), text)
        mended = re.sub(r'/opt/python/[^;"]*/include/[^;"]*', sysconfig.get_path("include"), mended)
        if mended != text:
            path.write_text(mended)


def write_stand_in(name: str) -> Path:
    """Write the sources of the package `name` from its field tables."""
    source = WORK / "src" / name
    files = {}
    for interface, table in yaml.safe_load((TOOLS / "stand_ins.yaml").read_text()).items():
        package, kind, type_name = interface.split("/")
        if package == name:
            files[f"{kind}/{type_name}.{kind}"] = table["lines"].replace(", ", "\n") + "\n"
    nested = any("/" in text for text in files.values())
    files["CMakeLists.txt"] = CMAKE_LISTS.format(
        name=name,
        files=" ".join(files),
        dependencies="DEPENDENCIES geometry_msgs std_msgs" if nested else "",
    )
    files["package.xml"] = PACKAGE_XML.format(name=name)
    for file, text in files.items():
        path = source / file
        if not path.exists() or path.read_text() != text:  # an untouched file is not rebuilt
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    return source


def build(name: str, source: Path, **extra: str) -> None:
    """Configure, compile and install one package, showing its output only if that fails."""
    print(f"Building the messages of {name}", flush=True)
    options = {
        "BUILD_TESTING": "OFF",
        "CMAKE_INSTALL_PREFIX": PREFIX,
        "CMAKE_PROJECT_INCLUDE": TOOLS / "unity.cmake",
        "PYTHON_EXECUTABLE": sys.executable,
        "PYTHON_INSTALL_DIR": SITE.relative_to(PREFIX),
        "Python3_EXECUTABLE": sys.executable,
    } | extra
    folder = str(WORK / "build" / name)
    configure = ["cmake", "-S", str(source), "-B", folder]
    configure += ["-GNinja"] if shutil.which("ninja") else []
    configure += [f"-D{key}={value}" for key, value in options.items()]
    install = ["cmake", "--build", folder, "--target", "install", f"-j{os.cpu_count()}"]
    for command in (configure, install):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if done.returncode:
            sys.exit(
                f"{done.stdout}\nBuilding {name} failed. It takes a C++ compiler and Python's "
                "headers: on Debian or Ubuntu, the packages g++ and python3-dev."
            )


def build_ours() -> None:
    name = "resnet_adaptive_ctrl"
    build(name, TOOLS.parent, INSTALL_SOURCES="OFF", AMENT_CMAKE_SYMLINK_INSTALL="ON")
    # The folder of generated messages must not hide the checkout's package of the same name.
    (SITE / name / "__init__.py").unlink()
    (SITE / f"{name}_checkout.pth").write_text(f"{TOOLS.parent}\n")


def main() -> None:
    repair_wheels()
    WORK.mkdir(exist_ok=True)
    (PREFIX / "COLCON_IGNORE").touch()
    installed = get_packages_with_prefixes()
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(build_ours)]
        for name in ("mavros_msgs", "px4_msgs"):
            if Path(installed.get(name, PREFIX)).resolve() == PREFIX.resolve():
                jobs.append(pool.submit(build, name, write_stand_in(name)))
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
