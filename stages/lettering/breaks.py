"""Where text may be divided: between words, and between clusters if it must be."""

import re
import unicodedata

from .fonts import is_wide

JOINER = "\u200d"
VIRAMA = 9  # the combining class of the mark that joins Indic consonants
FLAG_HALF = "[\U0001f1e6-\U0001f1ff]"
# Joiners, skin tones, the tags of a region's flag, and the Thai and Lao vowel AM.
ATTACHED = re.compile("[\u200c\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f\u0e33\u0eb3]")
NEVER_FIRST = "、。，．・：；？！ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ.,:;?!…"


def clusters(text: str) -> list[str]:
    """Divide text into what a reader takes for single characters: grapheme clusters."""
    found: list[str] = []
    for character in text:
        if found and _continues(found[-1], character):
            found[-1] += character
        else:
            found.append(character)
    return found


def words(text: str) -> list[str]:
    """Divide text wherever a line may end. Each space is a word, and so is each ideograph."""
    found: list[str] = []
    for cluster in clusters(text):
        if found and not _may_break(found[-1], cluster[0]):
            found[-1] += cluster
        else:
            found.append(cluster)
    return found


def _continues(cluster: str, character: str) -> bool:
    return bool(
        unicodedata.category(character)[0] == "M"
        or ATTACHED.match(character)
        or (character != " " and cluster[-1] == JOINER)
        or (character.isalpha() and unicodedata.combining(cluster[-1]) == VIRAMA)
        or re.fullmatch(FLAG_HALF * 2, cluster + character)
    )


def _may_break(word: str, character: str) -> bool:
    last = word[-1]
    if " " in (last, character) or last == "\u200b":
        return True
    if character in NEVER_FIRST or unicodedata.category(character) == "Pe":
        return False
    if last in "-–—/":
        return character.isalpha() and any(map(str.isalnum, word))
    return unicodedata.category(last) != "Ps" and (is_wide(last) or is_wide(character))
