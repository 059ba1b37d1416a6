"""Who does which topics, under which conditions, in which order."""

import random
from collections.abc import Sequence

from tapseek.study.design import Group
from tapseek.study.records import Assignment, Participant, Plan


def make_roster(plan: Plan) -> list[Participant]:
    seats = [(group, row) for group in plan.design.groups for row in range(group.participants)]
    return [
        Participant(pseudonym(number), group.name, row, tasks_of(plan, group, row))
        for number, (group, row) in enumerate(seats, start=1)
    ]


def pseudonym(number: int) -> str:
    return f"P{number:02}"


def tasks_of(plan: Plan, group: Group, row: int) -> tuple[Assignment, ...]:
    """Training, then one block of topics for each condition."""
    design = plan.design
    topics = [topic.id for topic in plan.topics]
    if not topics:
        return ()
    mine = square_row(topics, design.topics.per_participant or len(topics), row, group.participants)
    conditions = design.conditions_of(group)
    chance = random.Random(f"{design.seed} {group.name} {row}")
    tasks = []
    for index in williams_row(len(conditions), row):
        # Blocks are cut by column. The rows are shifted, so each topic falls into each block equally often.
        block = [topic for column, topic in enumerate(mine) if column * len(conditions) // len(mine) == index]
        if design.order == "random":
            chance.shuffle(block)
        else:  # the shift from row to row then moves each topic through the positions, as in Williams's design
            block = [block[column] for column in _zigzag(len(block))]
        tasks += [Assignment(topic, conditions[index]) for topic in block]
    if plan.training:
        tasks.insert(0, Assignment(plan.training.id, tasks[0].condition, training=True))
    return tuple(tasks)


def square_row(topics: Sequence[str], columns: int, row: int, rows: int) -> list[str]:
    """The first columns of one of `rows` evenly spaced rows of the cyclic Latin square.

    Over those rows, the numbers of times that any two topics occur differ by at most one.
    """
    first = row * len(topics) // rows
    return [topics[(first + column) % len(topics)] for column in range(columns)]


def williams_row(size: int, row: int) -> list[int]:
    """A row of Williams's design (1949), in which each treatment follows each other one equally often.

    An odd size needs the mirrored rows as well.
    """
    order = [(first + row) % size for first in _zigzag(size)]
    return order[::-1] if size % 2 and row // size % 2 else order


def _zigzag(size: int) -> list[int]:
    """0, 1, size - 1, 2, size - 2 and so on."""
    return [(step + 1) // 2 if step % 2 else -(step // 2) % size for step in range(size)]
