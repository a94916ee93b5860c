"""One studio and one page, used in order as a person would, on a small synthetic dog."""

import io
import json
import zipfile

import numpy as np
import pytest
import yaml
from PIL import Image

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


def png(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return buffer.getvalue()


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    root = Project(tmp_path_factory.mktemp("studio")).root
    cutout = np.dstack([MOVIE.picture(0)[..., :3], (MOVIE.mask(0) > 0) * np.uint8(255)])
    (root / "archive/dog.png").write_bytes(png(cutout))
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
    page.get_by_role("button", name="nose", exact=True).press("ArrowLeft")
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
    page.get_by_label("neck", exact=True).fill("40")
    assert saved(studio, page)["clips"]["my_clip"]["keys"] == [{"at": 0}, {"at": 1, "neck": 40}]
    press(page, "Props")
    with page.expect_file_chooser() as chooser:
        press(page, "Add to back…")
    hat = png(np.full((8, 8, 4), 255, np.uint8))
    chooser.value.set_files({"name": "<b>hat.png", "mimeType": "image/png", "buffer": hat})
    page.get_by_role("button", name="b-hat", exact=True).press("ArrowUp")
    at = joint(studio, "back_2") - (0, 1)
    assert saved(studio, page)["props"]["b-hat"]["at"] == pytest.approx(at, abs=1)


def test_a_text_editors_mistake_shows_and_its_edit_is_taken_in(studio, page):
    path = studio.root / "pipeline.yaml"
    good = path.read_text("utf-8")
    path.write_text(good + "<img>: 1\n", encoding="utf-8")
    page.wait_for_selector("#notice :text('<img>')")
    path.write_text(good.replace("facing: right", "facing: right\n    height: 0.4"), "utf-8")
    press(page, "Animate")
    page.select_option("#clip", "walk")
    page.wait_for_selector("[data-key='Height, metres'][value='0.4']")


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
    assert page.locator("#panel [aria-pressed=true]").first.text_content() == "hind near"


def test_a_dropped_picture_that_is_refused_is_rigged_by_clicks(studio, page):
    slab = np.zeros((120, 200, 4), np.uint8)
    slab[30:90, 20:180] = (150, 110, 80, 255)
    with page.expect_file_chooser() as chooser:
        press(page, "Add…")
    chooser.value.set_files({"name": "slab.png", "mimeType": "image/png", "buffer": png(slab)})
    page.wait_for_selector("#panel :text('Not rigged')")
    places = {"hip": (50, 55), "shoulder": (130, 55), "nose": (172, 45)}
    for name, point in places.items():
        page.select_option("[aria-label='Place a joint']", name)
        drag(page, point)
        saved(studio, page, "slab")
    page.wait_for_selector("#canvas[data-shown*=slab]")
    assert studio.state(subject="slab")["subject"]["rig"]["joints"]["nose"] == [172, 45]
