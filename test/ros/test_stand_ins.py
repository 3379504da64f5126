"""The stand-ins for mavros_msgs and px4_msgs are, on the wire, the real types."""

import json
import sys
from pathlib import Path

import pytest
import yaml

TABLES = yaml.safe_load((Path(__file__).parents[2] / "tools" / "stand_ins.yaml").read_text())


@pytest.mark.parametrize("interface", TABLES)
def test_a_stand_in_has_the_real_type_s_hash(interface):
    description = Path(sys.prefix) / "share" / f"{interface}.json"
    if not description.exists():
        pytest.skip("no stand-in was built, or this ROS 2 has no type hashes")
    hashes = {
        h["type_name"]: h["hash_string"] for h in json.loads(description.read_text())["type_hashes"]
    }
    assert hashes[interface] == TABLES[interface]["hash"]
