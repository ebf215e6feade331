"""What can be wrong with the input."""

from collections.abc import Iterable, Sequence

from alphasheet.findings import Finding, Interface, Remedy, Severity


class AlphasheetError(ValueError):
    """A fault of the input. The message says what is wrong and where, and the remedies what to do."""

    def __init__(self, message: str, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(message)
        self.finding = Finding("refused", message, Severity.FAULT, remedies=tuple(remedies))

    def worded(self, interface: Interface) -> str:
        return self.finding.worded(interface)

    def __str__(self) -> str:
        return self.worded("python")


class QuestionError(AlphasheetError):
    """The file does not prove how it is to be read. Each of the `findings` is a doubt, with its answers."""

    def __init__(self, findings: Sequence[Finding], proposal: str = "") -> None:
        self.findings, self.has_proposal = tuple(findings), bool(proposal)
        text = " ".join(filter(None, (proposal, *(each.text for each in findings))))
        remedies = [Remedy("If that is right", "yes")] if proposal else []
        remedies += dict.fromkeys(remedy for each in findings for remedy in each.remedies)
        items = tuple(item for each in findings for item in each.items)
        super().__init__(text)
        self.finding = Finding("question", text, Severity.QUESTION, items, tuple(remedies))


class UndefinedError(AlphasheetError):
    """The scores were read, but the figure that was asked for does not exist for them."""
