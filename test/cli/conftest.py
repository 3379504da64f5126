import json

import pytest

from resnet_adaptive_ctrl.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `resnet-ctrl` in an empty folder; returns its JSON, or its text, or its complaint."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more, status=0):
        arguments = [*line.split(), *map(str, more)]
        found = main(arguments)
        out, error = capsys.readouterr()
        assert found == status, error or out
        if status == 2:
            assert not out
            return error
        return json.loads(out) if "--json" in arguments else out

    return run
