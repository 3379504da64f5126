"""`python -m resnet_adaptive_ctrl.cli` is `resnet-ctrl`."""

import sys

from .main import main

if __name__ == "__main__":
    sys.exit(main())
