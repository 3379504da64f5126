import numpy as np
import pytest

from resnet_adaptive_ctrl.reference import track_file
from resnet_adaptive_ctrl.reference.plan import PlanError

CLEAN = "time,x,y,z\n0,0.5,-1,2.5\n0.25,1.5,-2,2.5\n1,2.5,-3,3\n"
BODY = CLEAN.partition("\n")[2]


def read(tmp_path, text):
    path = tmp_path / "track.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return track_file.read_track(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        BODY,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").upper(),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("-", "−"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        "Flight of 3 May: time, x, y, z\n\n" + CLEAN,
        "Höhe über Grund\n".encode("cp1252") + CLEAN.encode(),
        "# t, x, y, z\n" + BODY + "# the end",
        "Time (s),X [m],Y [m],Z [m]\n" + BODY,
        "timestamp,pos_x,pos_y,pos_z\n" + BODY,
        "t,x,y,z\nms,m,m,[m]\n0,0.5,-1,2.5\n250,1.5,-2,2.5\n1000,2.5,-3,3\n",
        "t,East,North,Up\n" + BODY,
        "t,x,y,z\n0,0.5,-1,2.5\n0,0.5,-1,2.5\n0.25,1.5,-2,2.5\n1,2.5,-3,3",
        '"t","x","y","z"\n0,"0,5",-1,"2,5"\n"0,25","1,5",-2,"2,5"\n1,"2,5",-3,3\n',
        "Step,Position_Z,Time,Position_X,Position_Y,Control_Input_X\n"
        "1,2.5,1700000000,0.5,-1,a\n2,2.5,1700000000.25,1.5,-2,\n3,3,1700000001,2.5,-3\n",
        "time_ms,x_mm,y_cm,z_m\n0,500,-100,2.5\n250,1500,-200,2.5\n1000,2500,-300,3\n",
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, text):
    times, points = read(tmp_path, text)
    assert np.allclose(times, [0, 0.25, 1])
    assert np.allclose(points, [[0.5, -1, 2.5], [1.5, -2, 2.5], [2.5, -3, 3]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("t,x,y,z\n", "two times at least"),
        ("t,x,y,z\n0,1,2,3\n", "two times at least"),
        (CLEAN + "\n0.5,1,1,1\n", "line 6: time runs backwards, from 1.0 to 0.5"),
        (CLEAN + "1,9,9,9\n", "line 5: the same time"),
        ("title\nt,x,y,height\n" + BODY, "line 2: no column for z"),
        ("t,x,y,z,pos_x\n" + BODY, "line 1: x and pos_x could both be x"),
        (CLEAN + "2,1,abc,1\n", "line 5: y is 'abc', not a number"),
        (CLEAN + "2,1,1\n", "line 5: z is missing"),
        (CLEAN + "2,nan,1,1\n", "line 5: x is nan"),
        (CLEAN + "2,1,1e9,1\n", "line 5: y is 1e[+]09, not within"),
        (CLEAN + "2,5,1,1,1\n", "line 5: 5 cells under 4"),
        (CLEAN + '2,"1,234",1,1\n', "line 5: 1,234 may have"),
        ("t,x,y,z\n" + "".join(f"{20 * i},0,0,2\n" for i in range(200)), "time_ms"),
        ("t,x,y,z\n0,0,0,2\n4e9,1,0,2\n", "lasts 4e[+]09 s"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(PlanError, match=f"track.csv: .*({message})"):
        read(tmp_path, text)


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(track_file, "MAX_ROWS", 2)
    with pytest.raises(PlanError, match="more than 2 rows"):
        read(tmp_path, CLEAN)
