"""What can be wrong with the input."""

from collections.abc import Iterable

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
    """The table can be read in two ways that give different results. Each remedy is an answer."""

    def __init__(self, question: Finding) -> None:
        super().__init__(question.text)
        self.finding = question


class UndefinedError(AlphasheetError):
    """The scores were read, but the figure that was asked for does not exist for them."""
