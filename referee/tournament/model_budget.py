"""The table `[budget]`, which is also what `--budget-tokens` and `--budget-cost` set."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from referee.inputs.config_files import ConfigModel, validate
from referee.inputs.errors import located
from referee.models.ledger import Budget


class BudgetSettings(ConfigModel):
    """The most that all the language models together may spend, in all the runs of one results folder."""

    tokens: Annotated[int, Field(ge=1, le=10**15)] | None = None
    """Tokens of prompts and replies. The default is 1,000,000, or no limit if there is a `cost`."""
    cost: Annotated[float, Field(gt=0, le=1e12, allow_inf_nan=False)] | None = None
    """Money, in the currency of the models' `input_price` and `output_price`."""

    def budget(self) -> Budget:
        return Budget(self.tokens, self.cost) if self.tokens or self.cost else Budget()


def read_budget(keys: Mapping[str, Any]) -> Budget:
    """For matches outside any tournament. `keys` are those of a tournament file."""
    with located("budget: "):
        return validate(BudgetSettings, keys.get("budget", {})).budget()
