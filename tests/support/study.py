"""Small studies on the demo collection."""

import shutil
import uuid

import tomlkit

from tapseek.collection.store import Collection
from tapseek.study.folder import StudyFolder
from tapseek.study.topics import Topic

CAT, COFFEE, RABBIT, LESSON = "IMG_20240518_0740", "IMG_20240518_0905", "big_buck_bunny", "biology_lesson"

TOPICS = {
    topic["id"]: Topic.model_validate(topic)
    for topic in [
        {"id": "cat", "text": "a tabby cat", "targets": [{"item": CAT}]},
        {"id": "coffee", "text": "a cup of coffee", "targets": [{"item": COFFEE}]},
        {
            "id": "hinted",
            "text": "a pet",
            "hints": [{"at": 60, "text": "a pet that purrs"}],
            "targets": [{"item": CAT}],
        },
        {"id": "range", "text": "a lesson", "targets": [{"item": LESSON, "start": 5, "end": 7}]},
        {
            "id": "clip",
            "kind": "visual",
            "shown": {"item": RABBIT, "start": 1, "end": 3},
            "targets": [{"item": RABBIT}],
        },
        {"id": "animals", "kind": "adhoc", "text": "any animal", "targets": [{"item": CAT}]},
        {"id": "quiz", "kind": "question", "text": "Which drink is it?", "answers": ["Café crème"]},
        {"id": "essay", "kind": "question", "text": "What is the lesson about?"},
    ]
}


def copy_of(collection_path, tmp_path_factory):
    return shutil.copytree(collection_path, tmp_path_factory.mktemp("collection") / "demo")


def make_study(path, collection_path, names, **changes):
    """Three participants who each do all the named topics, without training or questionnaires unless told so."""
    folder = StudyFolder.create(path, Collection(collection_path), [TOPICS[name] for name in names])
    plain = {"topics": {"training": False}, "groups": [{"name": "all", "participants": 3}], "questionnaires": []}
    edit_design(path, **plain | changes)
    return folder


def edit_design(path, **changes):
    """None keeps what the template has."""
    design = tomlkit.parse((path / "study.toml").read_text()).unwrap()
    design.update({name: value for name, value in changes.items() if value is not None})
    (path / "study.toml").write_text(tomlkit.dumps(design))


def event(kind="tap", attempt=None, client_time=1, **data):
    context = {"device": "tablet", "attempt": attempt}
    return {"id": uuid.uuid4().hex, "type": kind, "client_time": client_time, "context": context, "data": data}
