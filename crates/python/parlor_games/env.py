"""Each game as a Gymnasium environment."""

import copy
import string
from typing import Any, TypeAlias

from . import _native
from ._rows import board_columns, check_seed, plain, row_of, start_of_row
from ._tasks import Task, boards_of

try:
    import gymnasium
    from gymnasium.envs.registration import EnvSpec
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "environments need Gymnasium: pip install gymnasium", name="gymnasium"
    ) from error

__all__ = ["Env"]

_MAX_TEXT = 16_384
_SEEDS = 2**53

_Origin: TypeAlias = dict[str, Any] | tuple[_native.Boards, int]
"""A row, or a kind of board and a seed."""


class Env(gymnasium.Env[str, str]):
    """One attempt at a board, in text. Make one with `parlor_games.make`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it so.)

    def __init__(
        self,
        game: str,
        *,
        dense: bool = True,
        observation: str = "board",
        split: str | None = "train",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if "seed" in options:
            raise _native.ParlorError("give the `seed` to reset(), which deals the board")
        if observation not in ("board", "prompt"):
            raise _native.ParlorError(f'`observation` must be "board" or "prompt", not {observation!r}')
        if dense not in (True, False):
            raise TypeError(f"`dense` must be True or False, not {dense!r}")
        self._boards, self._split = boards_of(game, {"split": split, **options}), split
        self._is_dense, self._shows_prompt = bool(dense), observation == "prompt"
        self._begun: _native.Episode | None = None
        # With these a pickle plays its episode again.
        self._origin: _Origin | None = None
        self._actions: list[str] = []
        self._game, _ = self._boards.__getnewargs__()
        own = {"dense": dense, "observation": observation, "split": split, "render_mode": render_mode}
        arguments = {"game": self._game, **own, **options}
        self.spec = EnvSpec(f"parlor/{self._game}-v0", entry_point=f"{__name__}:Env", kwargs=arguments)
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Text(_MAX_TEXT, charset=string.printable)
        self.action_space = gymnasium.spaces.Text(_MAX_TEXT, min_length=0, charset=string.printable)

    def reset(
        self, *, seed: int | None = None, options: Task | dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Deals the board of `seed`, or else a new one.

        `options` may be a task to play, or its row. Otherwise they choose the boards, as those of `make` do.
        """
        seed = None if seed is None else check_seed(seed)
        super().reset(seed=seed)
        given = options.to_dict() if isinstance(options, Task) else {} if options is None else row_of(options)
        given = plain(given)
        if (game := given.pop("game", self._game)) != self._game:
            raise _native.ParlorError(f"this environment plays {self._game}; make one of {game}")
        if "board" in given or "seed" in given:
            episode = self._begin(board_columns({"game": game, **given}))
        else:
            boards = boards_of(game, {"split": self._split, **given}) if given else self._boards
            seed = int(self.np_random.integers(_SEEDS)) if seed is None else seed
            episode = self._begin((boards, seed))
        _, _, par, actions_left = episode.standing()
        return episode.observation(), {"rules": episode.rules(), "par": par, "actions_left": actions_left}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Plays a move, or the moves in a model's reply. An illegal one costs an action."""
        episode = self._episode()
        if not isinstance(action, str):
            raise TypeError(f"an action is text, such as one of legal_moves(), not {type(action).__name__}")
        seen, reward, terminated, truncated, ok, message, actions_left = episode.step(action)
        self._actions.append(action)
        info = {"ok": ok, "message": message, "actions_left": actions_left}
        if terminated or truncated:
            info["outcome"], info["score"], _, _ = episode.standing()
        return seen, reward, terminated, truncated, info

    def render(self) -> Any:
        return self._episode().board()

    def legal_moves(self) -> list[str]:
        return self._episode().legal_moves()

    def distance(self) -> int | None:
        """The proven fewest moves that win from here, unless none do or none are known."""
        return self._episode().distance()

    def clone(self) -> "Env":
        """A copy to try moves on."""
        # These never change, and copying them would take longer than many steps.
        shared = (self.observation_space, self.action_space, self.spec, self._boards, self._origin)
        return copy.deepcopy(self, {id(part): part for part in shared})

    def __deepcopy__(self, memo: dict[int, Any]) -> "Env":
        # Unlike a pickle, a copy need not deal and play again.
        twin = object.__new__(type(self))
        memo[id(self)], memo[id(self._actions)] = twin, self._actions.copy()
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_begun": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._origin is not None:
            self._begin(self._origin)
            for action in state["_actions"]:
                self.step(action)

    def _begin(self, origin: _Origin) -> _native.Episode:
        start = start_of_row(origin) if isinstance(origin, dict) else origin[0].start(origin[1])
        self._begun = _native.Episode(start, self._is_dense, self._shows_prompt)
        self._origin, self._actions = origin, []
        return self._begun

    def _episode(self) -> _native.Episode:
        if self._begun is None:
            raise gymnasium.error.ResetNeeded("no episode has begun; call reset() first")
        return self._begun
