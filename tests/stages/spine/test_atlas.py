import numpy as np
from foundrig.plumbing.files import read_png
from foundrig.spine.atlas import write_atlas

from rigc.atlas import read_atlas


def test_regions_fill_several_pages_each_with_its_edge_repeated_around_it(tmp_path):
    sizes = [(2040, 1200), (1000, 1000), *np.random.default_rng(0).integers(1, 300, (20, 2))]
    images = {f"f{i}/body": np.full((h, w, 4), i + 1, np.uint8) for i, (w, h) in enumerate(sizes)}
    write_atlas(tmp_path / "skeleton.atlas", images, premultiplied=False)
    atlas = read_atlas(tmp_path / "skeleton.atlas")
    pages = {page.name: read_png(tmp_path / page.name, "RGBA") for page in atlas.pages}
    assert list(pages) == ["skeleton.png", "skeleton_2.png"]
    assert max(max(page.shape) for page in pages.values()) <= 2048
    for name, image in images.items():
        r = atlas.regions[name]
        padded = pages[r.page][r.y - 2 : r.y + r.height + 2, r.x - 2 : r.x + r.width + 2]
        assert padded.shape[:2] == (image.shape[0] + 4, image.shape[1] + 4)
        assert (padded == image[0, 0]).all()
