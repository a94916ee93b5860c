from types import SimpleNamespace

from foundrig.graph.summary import summarise


def warned(frame, warning):
    name = f"mask:dog:f{frame:03d}"
    return SimpleNamespace(name=name, warnings=[warning], refusal=None, conclusions=[])


def test_a_few_warnings_are_given_whole():
    receipts = [warned(0, "filled 1 pinhole"), warned(1, "filled 2 pinholes")]
    assert list(summarise(receipts, 2, 0, []))[:2] == [
        "Warning: dog f000: filled 1 pinhole",
        "Warning: dog f001: filled 2 pinholes",
    ]


def test_many_small_warnings_do_not_hide_another():
    specks = [warned(n, f"dropped {n} speck{'s' * (n > 1)} ({n} px)") for n in range(1, 31)]
    first, second, _ = summarise([*specks, warned(40, "the frame crops it")], 31, 0, [])
    assert first.endswith("and 18 more: dropped 1 speck (1 px) (the figures are those of dog f001)")
    assert second == "Warning: dog f040: the frame crops it"


def test_conclusions_come_last():
    receipt = warned(0, "filled 1 pinhole")
    receipt.conclusions = ["dog: good"]
    assert list(summarise([receipt], 0, 0, ["build/dog"]))[-2:] == ["  build/dog", "dog: good"]
