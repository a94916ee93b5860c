"""One offline page that plays every clip of a skeleton."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .reel import PLAYER, emitted_reels


def preview_page(subject: str, folder: Path) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    kit, reels = emitted_reels(folder)
    return templates.get_template("page.html").render(
        subject=subject,
        player=PLAYER.read_text(encoding="utf-8"),
        clips=list(reels),
        data={"kit": kit, "reels": list(reels.values())},
    )
