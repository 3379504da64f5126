"""A node for tests to watch and command with, and the processes under test.

Everything happens on the test's own thread, and every wait is for a condition.
"""

import os
import subprocess
import time
import uuid

import pytest
import rclpy
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from ros_watched_node import LATE
from std_srvs.srv import Trigger

from resnet_adaptive_ctrl.ros.children import VEHICLE, node_command
from resnet_adaptive_ctrl.ros.port import best_effort

PATIENCE_S = 240.0  # the first start compiles
NODE = "resnet_adaptive_ctrl"
_PATH = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), os.path.dirname(__file__))))


def need(link):
    pytest.importorskip("mavros_msgs" if link == "mavros" else link)


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.namespace = f"test{uuid.uuid4().hex[:8]}"
        self._executor = SingleThreadedExecutor()
        self._nodes, self._processes, self._clients = [], [], {}
        self.node = self.add_node("rig", start_parameter_services=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()
            print(self.output(process))
        self._executor.shutdown()
        for node in self._nodes:
            node.destroy_node()
        for process in self._processes:
            assert LATE not in self.output(process)

    def add_node(self, name, **options):
        node = rclpy.create_node(name, namespace=self.namespace, **options)
        self._executor.add_node(node)
        self._nodes.append(node)
        return node

    def until(self, condition, doing=lambda: None, patience=PATIENCE_S):
        """Spin until `condition()`, and return its value. `doing` is called every 20 ms."""
        deadline, turn = time.monotonic() + patience, 0.0
        while not (value := condition()):
            assert time.monotonic() < deadline, "the condition never came true"
            if time.monotonic() > turn:
                turn = time.monotonic() + 0.02
                doing()
            self._executor.spin_once(0.02)
        return value

    def watch(self, kind, topic, qos=None):
        """A list that collects the topic's messages."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos or best_effort(1000))
        return messages

    def call(self, kind, service, request):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        client = self._clients[service]
        self.until(client.service_is_ready)
        future = client.call_async(request)
        self.until(future.done, patience=60.0)
        return future.result()

    def command(self, name, node=NODE):
        return self.call(Trigger, f"{node}/{name}", Trigger.Request())

    def start_flight(self, node=NODE):
        def accepted():
            reply = self.command("start", node)
            print(reply.message)
            return reply.success or time.sleep(0.2)

        self.until(accepted, patience=60.0)

    def set(self, changes, node=NODE):
        """Set parameters as `ros2 param load` does, and return the first result."""
        parameters = [Parameter(k, value=v).to_parameter_msg() for k, v in changes.items()]
        request = SetParameters.Request(parameters=parameters)
        return self.call(SetParameters, f"{node}/set_parameters", request).results[0]

    def spawn(self, command):
        path = self.folder / f"process{len(self._processes)}.txt"
        with path.open("w") as file:
            environment = os.environ | {"ROS_LOG_DIR": str(self.folder), "PYTHONPATH": _PATH}
            process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
        process.output_path = path
        self._processes.append(process)
        return process

    def output(self, process):
        return process.output_path.read_text()

    def exit_status(self, process):
        self.until(lambda: process.poll() is not None)
        return process.returncode

    def vehicle(self, scenario, link="mavros", **parameters):
        need(link)
        path = self.folder / "scenario.yaml"
        path.write_text(scenario)
        chosen = {"scenario": str(path), "link": link, "speed": 20, **parameters}
        return self.spawn(node_command(VEHICLE, self.namespace, chosen))

    def controller(self, settings, under=""):
        chosen = {"use_sim_time": True, "files.logs": str(self.folder / "logs"), **settings}
        return self.spawn(node_command("ros_watched_node", f"{self.namespace}{under}", chosen))
