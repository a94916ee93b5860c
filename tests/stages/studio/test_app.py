"""One studio and one page, used in order as a person would, on a small synthetic dog."""

import io
import json
import zipfile

import numpy as np
import pytest
import yaml
from foundrig.graph.state import lock_project
from PIL import Image

from tests.media import iou
from tests.projects import Project
from tests.studios import RunningStudio
from tests.synthetic import DOG

MOVIE = DOG.scaled(0.4)
PIPELINE = """\
joint_model: outline  # quick
subjects:
  dog:
    source: archive/dog.png
    facing: right
    outputs: {gif: false}
"""


def cutout(frame):
    return np.dstack([MOVIE.picture(frame)[..., :3], (MOVIE.mask(frame) > 0) * np.uint8(255)])


def png(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    root = Project(tmp_path_factory.mktemp("studio")).root
    (root / "archive/dog.png").write_bytes(png(cutout(0)))
    (root / "pipeline.yaml").write_text(PIPELINE, encoding="utf-8")
    with RunningStudio(root) as running:
        yield running


@pytest.fixture(scope="module")
def opened(studio, browser):
    page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    page.set_default_timeout(60_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.goto(studio.address)
    page.wait_for_selector("#canvas[data-shown]")
    yield page, errors
    page.close()


@pytest.fixture
def page(opened):
    yield opened[0]
    assert not opened[1]


def saved(studio, page, name="dog"):
    page.wait_for_selector("#status:not([data-phase=saving])")
    return yaml.safe_load((studio.root / "pipeline.yaml").read_bytes())["subjects"][name]


def rigged(page):
    page.wait_for_selector("#status:not([data-phase=saving]):not([data-phase=frame])")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def on_screen(page, point):
    return page.evaluate(
        """([x, y]) => { const at = new DOMPoint(x, y).matrixTransform(stage.getScreenCTM());
        return [at.x, at.y]; }""",
        [float(value) for value in point],
    )


def drag(page, *points):
    page.mouse.move(*on_screen(page, points[0]))
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*on_screen(page, point))
    page.mouse.up()


def drop(page, path):
    """As a file manager does, through the browser's own drag events."""
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 500, "y": 300, "data": data})


def slide(page, label, by):
    """Drag a control by some CSS pixels, and return where it was let go."""
    box = page.get_by_label(label, exact=True).bounding_box()
    start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + by))
    page.mouse.up()
    return start + by


def joint(studio, name):
    return np.rint(studio.state()["subject"]["rig"]["joints"][name])


@pytest.mark.parametrize(
    "headers", [{"X-Token": None}, {"X-Token": "old"}, {"Host": "a.test"}, {"Origin": "null"}]
)
def test_only_its_own_page_is_answered(studio, headers):
    change = {"revision": studio.state()["revision"], "changes": [[["strict"], True]]}
    assert studio.send("/api/edit", json.dumps(change), headers)[0] == 403
    assert studio.send("/api/state", None, headers)[0] == 403
    assert (studio.root / "pipeline.yaml").read_text("utf-8") == PIPELINE


def test_nothing_else_is_served_and_bad_uploads_leave_nothing(studio):
    assert studio.send("/../api.py")[0] == 404
    assert studio.send("/api/download?subject=dog&name=..")[0] == 400
    assert studio.send("/api/picture/frame?subject=..")[0] == 400
    status, body = studio.send("/api/upload/subject?name=../notes.png", b"no picture")
    assert status == 400 and b"archive/notes.png" in body
    status, body = studio.send("/api/upload/subject?name=notes.txt", b"to do: cow")
    assert status == 400 and b"notes.txt is not a picture or a video" in body
    assert b"Drop a picture" in body and b"damaged" not in body
    assert b"damaged" in studio.send("/api/upload/subject?name=cut.mp4", b"to do: cow")[1]
    status, body = studio.send("/api/upload/subject?name=a.mp4", b"", {"Content-Length": 2 * 10**9})
    assert status == 400 and b"1 GB" in body
    assert [path.name for path in (studio.root / "archive").iterdir()] == ["dog.png"]


def test_a_dragged_joint_is_saved_played_and_undone(studio, page):
    rigged(page)
    before, nose = page.get_attribute("#canvas", "data-shown"), joint(studio, "nose")
    drag(page, nose, nose - (3, 0))
    assert saved(studio, page)["overrides"]["f000"]["joints"] == {"nose": [*(nose - (3, 0))]}
    page.wait_for_selector(f"#canvas:not([data-shown={json.dumps(before)}])")
    page.keyboard.press("Control+z")
    saved(studio, page)
    assert (studio.root / "pipeline.yaml").read_text("utf-8") == PIPELINE
    rigged(page)
    for key in ("ArrowLeft", "ArrowLeft", "Control+z", "ArrowLeft"):  # a run is one undo
        if key == "Control+z":
            assert saved(studio, page)["overrides"]["f000"]["joints"]["nose"][0] == nose[0] - 2
        page.get_by_role("button", name="nose", exact=True).press(key)
        if "overrides" not in saved(studio, page):
            rigged(page)
    assert saved(studio, page)["overrides"]["f000"]["joints"] == {"nose": [*(nose - (1, 0))]}


def test_limbs_are_swapped_and_removed(studio, page):
    rigged(page)
    far = joint(studio, "hind_far_foot")
    press(page, "Swap hind near and far")
    press(page, "Remove tail")
    rigged(page)
    assert joint(studio, "hind_near_foot") == pytest.approx(far, abs=1)
    assert studio.state()["subject"]["rig"]["roles"]["tail"] == "absent"


def test_masks_and_layers_are_painted_and_a_region_is_held(studio, page):
    hip, knee = joint(studio, "hip"), joint(studio, "front_near_knee")
    press(page, "Layers")
    press(page, "front near")
    drag(page, knee, knee - (0, 8))
    press(page, "Send front near back")
    press(page, "Mask")
    drag(page, hip, hip - (0, 20))
    press(page, "Weights")
    drag(page, hip - (14, 14), hip - (-14, 14), hip - (0, -14))
    rigged(page)
    assert not page.inner_text("#notice")
    override = saved(studio, page)["overrides"]["f000"]
    assert (studio.root / override["layers"]["front_near"]["region"]).is_file()
    assert "depth" in override["layers"]["front_near"] and override["hold"][0]["bone"] == "back"
    with Image.open(studio.root / "build/dog/f000/mask.png") as mask:
        assert mask.getpixel((int(hip[0]), int(hip[1]) - 25)) == 255


def test_a_foot_follows_a_pull(studio, page):
    frame = studio.ask("clip", subject="dog")["reel"]["frames"][0]
    target = np.add(frame["tips"]["front_near"], (6, 8)).tolist()
    pulled = studio.ask("pull", subject="dog", name="front_near", target=target)["reel"]
    assert pulled["frames"][0]["tips"]["front_near"] == pytest.approx(target, abs=0.5)


def test_a_clip_is_keyed_and_a_prop_placed(studio, page):
    press(page, "Animate")
    press(page, "New clip")
    page.wait_for_selector("#clock:text('0.50 s')")
    page.keyboard.press("Space")  # plays, though the clicked button has the focus
    page.wait_for_selector("#play:text('Pause')")
    assert list(saved(studio, page)["clips"]) == ["my_clip"]
    page.keyboard.press("Tab")
    page.keyboard.press("Space")  # presses Add key
    assert len(saved(studio, page)["clips"]["my_clip"]["keys"]) == 3
    for _ in range(2):
        press(page, "Undo")
    press(page, "New clip")
    page.wait_for_selector("#canvas[data-shown*=my_clip]")
    page.get_by_label("neck", exact=True).fill("20")  # sets a key under the playhead
    keys = [{"at": 0}, {"at": 0.5, "neck": 20}, {"at": 1, "neck": 0}]
    assert saved(studio, page)["clips"]["my_clip"]["keys"] == keys
    press(page, "Undo")
    saved(studio, page)
    press(page, "Key 2")
    page.wait_for_selector("#panel :text('Key 2 of 2')")
    page.get_by_label("neck", exact=True).fill("40")
    assert saved(studio, page)["clips"]["my_clip"]["keys"] == [{"at": 0}, {"at": 1, "neck": 40}]
    page.wait_for_selector("#canvas[data-shown*='\"neck\":40']")
    page.locator("#keys").click()  # the ruler's middle
    page.wait_for_selector("#clock:text('0.50 s')")
    page.wait_for_selector("[data-key=neck][value='20']")
    assert not page.locator("#keys [aria-pressed=true]").count()
    end = slide(page, "Pull front near", (10, -30))
    page.wait_for_selector("#canvas[data-shown*=lift]")
    box = page.get_by_label("Pull front near").bounding_box()
    assert np.add((box["x"], box["y"]), box["width"] / 2) == pytest.approx(end, abs=4)
    slide(page, "Key 2", (-60, 0))
    _, added, last = saved(studio, page)["clips"]["my_clip"]["keys"]
    assert 0.2 < added["at"] < 0.45 and added["neck"] == 20 and added["lift"]["front_near"] > 0
    assert last["lift"] == {"front_near": 0}
    press(page, "Props")
    with page.expect_file_chooser() as chooser:
        press(page, "Add to back…")
    hat = png(np.full((8, 8, 4), 255, np.uint8))
    chooser.value.set_files({"name": "<b>hat.png", "mimeType": "image/png", "buffer": hat})
    page.get_by_role("button", name="b-hat", exact=True).press("ArrowUp")
    at = joint(studio, "back_2") - (0, 1)
    assert saved(studio, page)["props"]["b-hat"]["at"] == pytest.approx(at, abs=1)
    page.wait_for_selector("#canvas[data-shown*=b-hat]")


def test_a_text_editors_mistake_shows_and_its_edit_is_taken_in(studio, page):
    path = studio.root / "pipeline.yaml"
    good = path.read_text("utf-8")
    path.write_text(good + "<img>: 1\n", encoding="utf-8")
    page.wait_for_selector("#notice :text('<img>')")
    path.write_text(good.replace("facing: right", "facing: right\n    height: 0.4"), "utf-8")
    press(page, "Animate")
    page.select_option("#clip", "walk")
    page.wait_for_selector("[data-key='Height, metres'][value='0.4']")
    page.get_by_label("Stride").press("ArrowLeft")
    assert saved(studio, page)["clips"]["walk"] == {"stride": 0.99}
    press(page, "Pause")


def test_an_export_is_what_doit_would_build_and_the_lock_is_let_go(studio, page):
    press(page, "Export")
    press(page, "Export now")
    with page.expect_download() as saving:
        page.get_by_role("link", name="dog-spine.zip").click()
    skeleton = json.loads(zipfile.ZipFile(saving.value.path()).read("skeleton.json"))
    assert "my_clip" in skeleton["animations"]
    assert "b-hat" in [slot["name"] for slot in skeleton["slots"]]
    assert not Project(studio.root).doit("validate", "review").built
    assert "# quick" in (studio.root / "pipeline.yaml").read_text("utf-8")


def test_a_problem_of_the_review_leads_to_its_place(studio, page):
    problem = {"kind": "lump", "verdict": "check", "view": "f000", "part": "hind_near"}
    problem |= {"clip": "trot", "time": 0.25, "place": [40, 50], "sentence": "A <b>lump</b>."}
    review = json.dumps({"verdict": "check", "problems": [problem]})
    studio.ask("stop")
    (studio.root / "build/dog/review.json").write_text(review, encoding="utf-8")
    studio.ask("stop")
    press(page, "A <b>lump</b>.")
    page.wait_for_selector(".ring[cx='40'][cy='50']")
    page.wait_for_selector("#clock:text('0.25 s')")
    assert page.input_value("#clip") == "trot"
    assert page.inner_text(".remedy").startswith("In Layers, erase from hind near")
    assert page.locator("#panel [aria-pressed=true]").first.text_content() == "hind near"


def test_a_dropped_picture_waits_for_the_lock_is_refused_and_is_rigged_by_clicks(
    studio, page, tmp_path, monkeypatch
):
    slab = np.zeros((120, 200, 4), np.uint8)
    slab[30:90, 20:180] = (150, 110, 80, 255)
    (tmp_path / "slab.png").write_bytes(png(slab))
    monkeypatch.chdir(studio.root)
    lock = lock_project()
    drop(page, tmp_path / "slab.png")
    page.wait_for_selector("#notice :text('locked by')")
    lock.release()
    page.wait_for_selector("#panel :text('Not rigged')")
    page.wait_for_selector("#tip:text('Click the hip')")
    drag(page, (50, 55))
    for name, point in {"shoulder": (130, 55), "nose": (172, 45)}.items():
        saved(studio, page, "slab")
        page.select_option("[aria-label='Place a joint']", name)
        drag(page, point)
    page.wait_for_selector("#canvas[data-shown*=slab]")
    rigged(page)
    assert studio.state(subject="slab")["subject"]["rig"]["joints"]["nose"] == [172, 45]
    page.select_option("[aria-label=Body]", "fish")
    assert saved(studio, page, "slab") == {"source": "archive/slab.png", "body": "fish"}


def test_footage_is_scrubbed_with_its_masks_and_a_range_is_captured(studio, page, tmp_path):
    frames = [Image.fromarray(cutout(frame)) for frame in range(14)]
    frames[0].save(tmp_path / "walk.png", save_all=True, append_images=frames[1:])
    drop(page, tmp_path / "walk.png")
    scrub = page.get_by_label("Frame", exact=True)
    scrub.fill("3")
    press(page, "Mask")
    press(page, "Start here")
    scrub.fill("9")
    press(page, "End here")
    page.get_by_label("Main view").check()
    walk = saved(studio, page, "walk")
    studio.ask("stop")
    assert walk["fit"] == {"captured": {"frames": "3-9"}} and walk["export"] == {"view": 9}
    assert walk["frames"] == "0, 2, 4, 6, 8-10, 12"
    scrub.fill("13")
    shown = page.wait_for_selector("#overlay[data-shown*='frame=13&']").get_attribute("data-shown")
    veil = np.array(Image.open(io.BytesIO(studio.send(shown)[1])))[..., 3]
    assert iou(veil == 0, MOVIE.mask(13) > 0) > 0.95


def test_it_fits_a_laptop_at_double_zoom(page):
    page.set_viewport_size({"width": 683, "height": 384})
    for part in ("#panel", "#stage", "#screen", "#review", "#status"):
        box = page.locator(part).bounding_box()
        assert box["x"] + box["width"] <= 683 and box["y"] + box["height"] <= 384, part
    assert page.locator("#stage").bounding_box()["height"] > 200


def test_subjects_are_removed_down_to_none_and_brought_back(studio, page):
    path = studio.root / "pipeline.yaml"
    before = path.read_bytes()
    for _ in range(3):
        press(page, "Remove subject")
        page.wait_for_selector("#status:not([data-phase=saving])", state="attached")
    page.wait_for_selector("#welcome")
    assert path.read_text("utf-8") == "joint_model: outline  # quick\nversion: 1\n"
    for _ in range(3):
        page.keyboard.press("Control+z")
    saved(studio, page)
    assert path.read_bytes() == before
