"""The contents of study.toml."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tapseek.search.query import Strict

FORMAT = 1

Feature = Literal[
    "text", "concepts", "similarity", "feedback", "sequences", "pictures", "filters", "hide", "suggestions",
    "live_search", "why", "grid", "shortlist", "history", "preview", "transcript", "filmstrip", "save",
    "events", "timeline", "map", "objects", "sketch", "outside",
]  # fmt: skip
Label = Annotated[str, Field(min_length=1, max_length=60)]


class Group(Strict):
    name: Label
    participants: int = Field(ge=1, le=1000)
    conditions: list[Label] = Field(default=[])
    """The conditions that its members meet. All of them if left out."""


class Condition(Strict):
    name: Label
    disable: list[Feature] = Field(default=[])


class Topics(Strict):
    count: int | None = Field(default=None, ge=1)
    """How many of the study's topics are used, from the first on. All but the training topic if left out."""
    per_participant: int | None = Field(default=None, ge=1)
    """All of them if left out."""
    training: bool | str = True
    """A topic's id, true for the first one that is not used otherwise, or false for no training."""
    use: list[str] = Field(default=[])
    """The ids of the topics to use, in place of `count`."""


class Consent(Strict):
    version: Label
    text: str = Field(min_length=1)


class Analysis(Strict):
    alpha: float = Field(default=0.05, gt=0, lt=0.5)
    margin_seconds: float = Field(default=30, gt=0)
    """Groups whose mean times differ by less than this are equivalent."""
    margin_found: float = Field(default=0.1, gt=0, lt=1)
    """The same for the share of targets found."""


class Question(Strict):
    id: Label
    text: str = Field(min_length=1)
    kind: Literal["scale", "choice", "text"] = "scale"
    points: int = Field(default=7, ge=2, le=11)
    """A scale runs from 1 to this."""
    low: str = ""
    high: str = ""
    choices: list[str] = Field(default=[])
    optional: bool = False

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if (self.kind == "choice") != bool(self.choices):
            raise ValueError('kind = "choice" and a list of choices go together')
        return self


class Questionnaire(Strict):
    name: Label
    """The one named "sus" is scored as the System Usability Scale, from the questions sus1 to sus10."""
    when: Literal["before", "after_task", "after"]
    title: str = ""
    questions: list[Question] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        _refuse_repeats("question", (question.id for question in self.questions))
        return self


class Design(Strict):
    format: int = FORMAT
    title: str = "Search study"
    seed: int = 1
    time_limit: float = Field(default=300, gt=0, le=86_400)
    """Seconds for each task."""
    checks: Literal["free", "scored"] = "free"
    give_up: bool = False
    order: Literal["random", "balanced"] = "random"
    topics: Topics = Topics()
    groups: list[Group] = Field(min_length=1)
    conditions: list[Condition] = Field(default=[Condition(name="full")], min_length=1)
    consent: Consent
    analysis: Analysis = Analysis()
    questionnaires: list[Questionnaire] = Field(default=[])

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        _refuse_repeats("group", (group.name for group in self.groups))
        _refuse_repeats("condition", (condition.name for condition in self.conditions))
        _refuse_repeats("questionnaire", (form.name for form in self.questionnaires))
        _refuse_repeats("topic", self.topics.use)
        known = {condition.name for condition in self.conditions}
        for group in self.groups:
            _refuse_repeats("condition", group.conditions)
            if unknown := sorted(set(group.conditions) - known):
                raise ValueError(f"the group {group.name} names the condition {unknown[0]}, which is not defined")
        return self

    def conditions_of(self, group: Group) -> list[str]:
        return group.conditions or [condition.name for condition in self.conditions]

    def disabled_in(self, name: str) -> list[Feature]:
        return next(condition.disable for condition in self.conditions if condition.name == name)


def _refuse_repeats(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {what} {name} is given {count} times; give each a name of its own")
