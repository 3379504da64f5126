"""Whatever starts the tests, they stay on this computer, in a ROS 2 domain of their own."""

import os

from resnet_adaptive_ctrl.ros.isolation import isolate

isolate()
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
