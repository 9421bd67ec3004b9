import laspy
import numpy as np
import pytest

from game.errors import InputError
from game.safety.worksite import Worksite
from game.scenario.waypoints import Waypoint, save_waypoints
from game.survey.clouds import read_cloud, read_touches
from tests.survey.scans import in_platform_frame

POINTS = np.array([[1.5, -2.25, 0.125], [0.5, 4.0, -1.0], [3.0, 0.25, 2.0]])
ROWS = "1.5 -2.25 0.125\n0.5 4.0 -1.0\n3.0 0.25 2.0\n"
PLY = "ply\nformat {} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
PCD = "VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {0}\nHEIGHT 1\nPOINTS {0}\nDATA {1}\n"
FILES = {
    "text.ply": (PLY.format("ascii") + ROWS).encode(),
    "windows.PLY": (PLY.format("ascii") + ROWS).replace("\n", "\r\n").encode(),
    "little.ply": PLY.format("binary_little_endian").encode() + POINTS.astype("<f4").tobytes(),
    "big.ply": PLY.format("binary_big_endian").encode() + POINTS.astype(">f4").tobytes(),
    "text.pcd": (PCD.format(5, "ascii") + "nan nan nan\n0 0 0\n" + ROWS).encode(),
    "binary.pcd": PCD.format(3, "binary").encode() + POINTS.astype("<f4").tobytes(),
    "bare.xyz": ROWS.encode(),
    "coloured.xyz": ROWS.replace("\n", " 255 0 0\n").encode(),
    "cloudcompare.txt": ("//X Y Z\n" + ROWS).encode(),
    "excel.csv": ("Pole 17\n\nX;Y;Z\n" + ROWS.replace(" ", ";").replace(".", ",")).encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_points(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert read_cloud(tmp_path / name) == pytest.approx(POINTS)


@pytest.mark.parametrize("name", ["scan.las", "scan.laz"])
def test_las_is_scaled_and_offset_and_must_be_whole(tmp_path, name):
    las, path = laspy.create(), tmp_path / name
    las.header.scales, las.header.offsets = [0.001] * 3, [10, 20, 30]
    las.x, las.y, las.z = POINTS.T
    las.write(path)
    assert read_cloud(path, "ft") == pytest.approx(POINTS * 0.3048)
    path.write_bytes(path.read_bytes()[:-34])
    with pytest.raises(InputError, match=name):
        read_cloud(path)


@pytest.mark.parametrize("name", ["text.ply", "little.ply", "text.pcd", "binary.pcd"])
@pytest.mark.parametrize("kept", [0, 30, -12, -13])
def test_a_cut_file_is_refused(tmp_path, name, kept):
    (tmp_path / name).write_bytes(FILES[name][:kept])
    with pytest.raises(InputError, match=name):
        read_cloud(tmp_path / name)


@pytest.fixture(scope="module")
def site():
    return Worksite.load("arrester")


def test_touches_come_from_a_table_or_from_waypoints(site, tmp_path):
    (tmp_path / "t.csv").write_text(
        "X;Y;Z;Part;Note\r\n1,5;0;0,25;Wire-A;top\r\n\r\n1;0;0;pole;\r\n", encoding="utf-8-sig"
    )
    table = read_touches(tmp_path / "t.csv", site)
    assert (table.parts, table.points.tolist()) == (["wire-a", "pole"], [[1.5, 0, 0.25], [1, 0, 0]])
    save_waypoints(tmp_path / "t.yaml", site.scenario, [Waypoint("pole low", site.start, 1)])
    taught = read_touches(tmp_path / "t.yaml", site, "right")
    assert taught.parts == ["pole"]
    assert taught.points[0] == pytest.approx(in_platform_frame(site, site.tip_pose(1, site.start)[:3, 3]))
    with pytest.raises(InputError, match="--arm"):
        read_touches(tmp_path / "t.yaml", site)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("part,x,y,z\npoel,1,0,0\n", "line 2: unknown part 'poel'; did you mean 'pole'"),
        ("part,x,y,z\npole,1500,0,0\n", "line 2: is 1500 m from the platform"),
        ("x,y,z\n1,0,0\n", "line 1: there is no column named part"),
    ],
)
def test_unusable_touches_name_their_line(site, tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_touches(tmp_path / "t.csv", site)
