"""Importing this registers the data set "parlor" with Reasoning Gym."""

from dataclasses import dataclass, field
from typing import Any

from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import register_dataset

from ._grading import grade
from ._tasks import dataset

__all__ = ["ParlorConfig", "ParlorDataset"]


@dataclass
class ParlorConfig:
    """The arguments of `parlor_games.dataset`. Those without a field of their own go in `options`."""

    game: str = "color-sort"
    rung: int | None = None
    level: int | None = None
    colors: int | None = None
    split: str | None = "train"
    options: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    size: int = 500


class ParlorDataset(ProceduralDataset):  # type: ignore[misc]
    """Answers are scored with the dense reward."""

    def __init__(self, config: ParlorConfig) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)
        options = {"rung": config.rung, "level": config.level, "colors": config.colors, **config.options}
        self._tasks = dataset(config.game, config.size, seed=self.seed, split=config.split, **options)

    def __getitem__(self, idx: int) -> dict[str, Any]:
        row = self._tasks[idx].to_dict()
        question, answer = row.pop("prompt"), row.pop("answer")
        metadata = {"source_dataset": "parlor", "source_index": idx, **row}
        return {"question": question, "answer": answer, "metadata": metadata}

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        return grade(entry["metadata"], answer).reward or 0.0


register_dataset("parlor", ParlorDataset, ParlorConfig)
