"""How often the report's comparison rejects, on simulated studies whose truth is known.

    python experiments/study_calibration.py [--studies 1000] [--seed 0]

Times to find are log-normal, with variance between participants, between topics and in how well a side suits a
topic, and are cut off at the limit. The naive column is Welch's test on the tasks as if they were independent.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import optimize, stats
from threadpoolctl import threadpool_limits

from tapseek.study.analysis.compare import ALPHA, compare

LIMIT = 300.0
MARGIN = 30.0


@dataclass(frozen=True)
class Scenario:
    """Spreads are standard deviations of log time. The defaults are the default study's design."""

    sizes: tuple[int, int] = (6, 12)
    topics: int = 24
    topics_each: int = 12
    median_seconds: float = 120
    participant_spread: float = 0.4
    topic_spread: float = 1.2
    side_topic_spread: float = 0.25
    task_spread: float = 0.7
    time_ratio: float = 1.0  # the first side's time over the second's, before the limit cuts it off
    within: bool = False  # every participant meets both sides, as with conditions
    lost: float = 0.0  # the share of tasks that are void or not yet done


SCENARIOS = {
    "no difference": Scenario(),
    "no difference, participants vary more": Scenario(participant_spread=0.8),
    "no difference, sides suit topics more": Scenario(side_topic_spread=0.6),
    "no difference, topics very easy or very hard": Scenario(topic_spread=2.5),
    "no difference, a third of the tasks lost": Scenario(lost=1 / 3),
    "no difference, 3 and 3 participants": Scenario(sizes=(3, 3), topics=12),
    "no difference, two conditions each": Scenario(within=True),
    "first side takes half the time": Scenario(time_ratio=0.5),
    "first side takes a third of the time": Scenario(time_ratio=1 / 3),
    "first condition takes half the time": Scenario(time_ratio=0.5, within=True),
    "no difference, 24 and 24 participants": Scenario(sizes=(24, 24)),
}


def simulate(scenario: Scenario, random: np.random.Generator) -> pd.DataFrame:
    """One study's tasks. Each group's rows are spread evenly round a cyclic Latin square."""
    rows = []
    for group, size in enumerate(scenario.sizes):
        for member in range(size):
            for place in range(scenario.topics_each):
                topic = (member * scenario.topics // size + place) % scenario.topics
                side = place * 2 // scenario.topics_each if scenario.within else group
                rows.append((group * scenario.sizes[0] + member, topic, side))
    participant, topic, side = np.array(rows).T
    log_time = (
        np.log(scenario.median_seconds * np.where(side == 0, scenario.time_ratio, 1))
        + random.normal(0, scenario.participant_spread, sum(scenario.sizes))[participant]
        + random.normal(0, scenario.topic_spread, scenario.topics)[topic]
        + random.normal(0, scenario.side_topic_spread, (2, scenario.topics))[side, topic]
        + random.normal(0, scenario.task_spread, len(rows))
    )
    tasks = pd.DataFrame({"participant": participant.astype(str), "topic": topic.astype(str), "first": side == 0})
    tasks = tasks.assign(seconds=np.minimum(np.exp(log_time), LIMIT), found=(np.exp(log_time) < LIMIT).astype(float))
    return tasks[random.random(len(tasks)) >= scenario.lost]


def true_difference(scenario: Scenario) -> float:
    """The difference in mean seconds over all possible participants and topics."""
    spreads = [scenario.participant_spread, scenario.topic_spread, scenario.side_topic_spread, scenario.task_spread]
    first, second = (
        stats.lognorm(np.linalg.norm(spreads), scale=scenario.median_seconds * ratio)
        for ratio in (scenario.time_ratio, 1)
    )
    return first.expect(ub=LIMIT) + LIMIT * first.sf(LIMIT) - second.expect(ub=LIMIT) - LIMIT * second.sf(LIMIT)


@threadpool_limits.wrap(1)  # threads only slow down matrices this small
def rates(scenario: Scenario, studies: int, seed: int) -> dict[str, float]:
    """The share of studies in which each test rejects, and in which the interval holds the truth."""
    random = np.random.default_rng(seed)
    truth = true_difference(scenario)
    outcomes = []
    for _ in range(studies):
        tasks = simulate(scenario, random)
        time = compare(tasks.assign(value=tasks.seconds), MARGIN)
        found = compare(tasks.assign(value=tasks.found))
        naive = stats.ttest_ind(tasks.seconds[tasks["first"]], tasks.seconds[~tasks["first"]], equal_var=False)
        outcomes.append(
            {
                "time": time.p is not None and time.p < ALPHA,
                "found": found.p is not None and found.p < ALPHA,
                "naive": naive.pvalue < ALPHA,
                "covered": time.interval is not None and time.interval[0] <= truth <= time.interval[1],
                "equivalent": time.equivalence_p is not None and time.equivalence_p < ALPHA,
            }
        )
    return pd.DataFrame(outcomes).mean().to_dict()


def at_the_margin(scenario: Scenario) -> Scenario:
    """The same study with a true difference of exactly the margin, where "equivalent" is a false claim."""
    ratio = optimize.brentq(lambda ratio: true_difference(replace(scenario, time_ratio=ratio)) + MARGIN, 0.1, 1)
    return replace(scenario, time_ratio=ratio)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--studies", type=int, default=1000, help="simulated studies for each scenario")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    scenarios = {**SCENARIOS, "at the margin, 24 and 24 participants": at_the_margin(Scenario(sizes=(24, 24)))}
    print("| Scenario | True difference, s | Time | Found | Naive | Interval covers | Equivalent |")
    print("| --- |" + " ---: |" * 6)
    for name, scenario in scenarios.items():
        shares = " | ".join(f"{share:.1%}" for share in rates(scenario, arguments.studies, arguments.seed).values())
        print(f"| {name} | {round(true_difference(scenario))} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
