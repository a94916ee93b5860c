"""The two ways that work stops without being a bug."""


class InputError(Exception):
    """A mistake in what the user gave. It fails the build and is shown without a traceback.

    The message says where, what was found, what was needed and what to do next.
    """


class Refusal(Exception):
    """One frame cannot be rigged. It is recorded and the build goes on."""

    def __init__(self, stage: str, reason: str) -> None:
        super().__init__(stage, reason)
        self.stage = stage
        self.reason = reason

    def __str__(self) -> str:
        return self.reason

    def to_json(self) -> dict[str, dict[str, str]]:
        return {"refusal": {"stage": self.stage, "reason": self.reason}}
