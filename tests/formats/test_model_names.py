import sys

import numpy as np
import pytest

from trainview.formats.models.meshes import read_model

VERTICES = "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 1\n"
MODELS = {
    ".obj": "mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n",
    ".stl": f"solid\nfacet normal 0 0 1\nouter loop\n{VERTICES}endloop\nendfacet\nendsolid\n",
}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize(("suffix", "colour"), [(".obj", [1, 0, 0, 0]), (".stl", [1, 1, 1, 1])])
def test_a_model_whose_name_is_not_utf8_opens_with_its_material(tmp_path, suffix, colour):
    folder = tmp_path / "caf\udce9"
    folder.mkdir()
    (folder / "paint.mtl").write_text("newmtl red\nKd 1 0 0\n")
    path = folder / f"caf\udce9{suffix}"
    path.write_text(MODELS[suffix])
    np.testing.assert_array_equal(read_model(path, 0).colours, [colour] * 3)
