"""People's annotations, made ready for one generation."""

from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter, ValidationError

from tapseek.collection.annotations import Annotations, AnnotationStore, Example, Lesson, Name
from tapseek.collection.generation import Generation
from tapseek.errors import NotFoundError, TapseekError
from tapseek.models.encoder import Vectors
from tapseek.search.concepts import learn_concept
from tapseek.search.lessons import marked_keyframes, training_set
from tapseek.search.lifelog.labels import Labelled
from tapseek.search.lifelog.teaching import Model, learn


class Knowledge:
    """What is taught is stored as examples and learned on first use, so it follows a change of model or index."""

    def __init__(self, generation: Generation, annotations: Annotations) -> None:
        self.generation, self.annotations = generation, annotations
        self.labelled = Labelled(annotations.labels)
        self._models: dict[str, Model] = {}
        self._probes: dict[tuple[str, float], Vectors] = {}

    def taught(self, name: str) -> tuple[str, Model]:
        """An event's name as it was taught, and its model."""
        events = self.annotations.events
        if (spelt := next((known for known in events if known.casefold() == name.casefold()), None)) is None:
            raise NotFoundError(f"No event called “{name}” has been taught. There are: {', '.join(events) or 'none'}.")
        if spelt not in self._models:
            self._models[spelt] = learn(self.generation, spelt, *marked_keyframes(self.generation, events[spelt]))
        return spelt, self._models[spelt]

    def concept_names(self, listed: Iterable[str]) -> list[str]:
        """The taught ones first. One takes the place of a listed concept of the same name."""
        taught = {name.casefold(): name for name in self.annotations.concepts}
        return [*taught.values(), *(name for name in listed if name.casefold() not in taught)]

    def concept(self, name: str, hubness: float) -> Vectors:
        if (name, hubness) not in self._probes:
            marked = marked_keyframes(self.generation, self.annotations.concepts[name])
            self._probes[name, hubness] = learn_concept(self.generation, name, *marked, hubness)
        return self._probes[name, hubness]

    def teach(
        self, store: AnnotationStore, kind: Lesson, name: str, shown: Sequence[int], others: Sequence[int]
    ) -> str:
        """Stores examples, unless nothing could be learned from them. Returns the name as first spelt."""
        try:
            name = TypeAdapter(Name).validate_python(name)
        except ValidationError:
            raise TapseekError(f"Give the {kind} a name of up to 80 characters, on one line.") from None
        generation, examples = self.generation, []
        for keyframe, positive in (dict.fromkeys(shown, True) | dict.fromkeys(others, False)).items():
            item, time = generation.locate(keyframe)
            if (found := generation.item(item)).kind == "audio":
                raise TapseekError(f"{found.name} is sound alone, so it has no picture to learn from.")
            examples.append(Example(hash=found.hash, time=time, positive=positive))
        if shown:
            training_set(generation, name, *marked_keyframes(generation, examples))
        return store.teach(kind, name, examples)
