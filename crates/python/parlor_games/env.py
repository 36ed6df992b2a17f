"""Each game as a Gymnasium environment."""

import copy
import string
from typing import Any

from . import _native
from ._rows import check_seed, start_of_row, to_json
from ._tasks import Task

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


class Env(gymnasium.Env[str, str]):
    """One attempt at a board, in text. Make one with `parlor_games.make`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it so.)

    def __init__(
        self, game: str, *, dense: bool = True, render_mode: str | None = None, **options: Any
    ) -> None:
        if "seed" in options:
            raise _native.ParlorError("give the `seed` to reset(), which deals the board")
        self._boards, self._is_dense = _native.Boards(game, to_json(options)), dense
        self._begun: _native.Episode | None = None
        self._game, _ = self._boards.__getnewargs__()
        arguments = {"game": self._game, "dense": dense, "render_mode": render_mode, **options}
        self.spec = EnvSpec(f"parlor/{self._game}-v0", entry_point=f"{__name__}:Env", kwargs=arguments)
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Text(_MAX_TEXT, charset=string.printable)
        self.action_space = gymnasium.spaces.Text(_MAX_TEXT, min_length=0, charset=string.printable)

    def reset(
        self, *, seed: int | None = None, options: Task | dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Deals the board of `seed`, or else a new one. `options` may be a task to play, or its row."""
        super().reset(seed=seed)
        if options:
            row = {"game": self._game, **(options.to_dict() if isinstance(options, Task) else options)}
            if row["game"] != self._game:
                raise _native.ParlorError(f"this environment plays {self._game}; make one of {row['game']}")
            start = start_of_row(row)
        else:
            start = self._boards.start(
                int(self.np_random.integers(_SEEDS)) if seed is None else check_seed(seed)
            )
        self._begun = episode = _native.Episode(start, self._is_dense)
        _, _, par, actions_left = episode.standing()
        return episode.text(), {"rules": episode.rules(), "par": par, "actions_left": actions_left}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Plays a move, or the moves in a model's reply. An illegal one costs an action."""
        episode = self._episode()
        if not isinstance(action, str):
            raise TypeError(f"an action is text, such as one of legal_moves(), not {type(action).__name__}")
        board, reward, terminated, truncated, ok, message, actions_left = episode.step(action)
        info = {"ok": ok, "message": message, "actions_left": actions_left}
        if terminated or truncated:
            info["outcome"], info["score"], _, _ = episode.standing()
        return board, reward, terminated, truncated, info

    def render(self) -> Any:
        return self._episode().text()

    def legal_moves(self) -> list[str]:
        return self._episode().legal_moves()

    def distance(self) -> int | None:
        """The proven fewest moves that win from here, unless none do or none are known."""
        return self._episode().distance()

    def clone(self) -> "Env":
        """A copy to try moves on."""
        # These never change, and copying them would take longer than many steps.
        shared = (self.observation_space, self.action_space, self.spec, self._boards)
        return copy.deepcopy(self, {id(part): part for part in shared})

    def _episode(self) -> _native.Episode:
        if self._begun is None:
            raise gymnasium.error.ResetNeeded("no episode has begun; call reset() first")
        return self._begun
