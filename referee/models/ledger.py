"""What models have spent, and the cap on it.

Before a request is sent, the most that it could use is written down as spent, and the reply corrects that.
So the cap holds however many requests are under way, and even if the referee is killed among them.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

from referee.game.contract import Json
from referee.inputs.errors import InputError, MachineError
from referee.match.usage import USAGE_ENCODING, Prices, Usage, cost_text
from referee.models.journal import Journal

if TYPE_CHECKING:
    from referee.models.model import Model

DEFAULT_TOKENS = 1_000_000


class Budget(NamedTuple):
    """The most that all the models together may spend. None is no limit."""

    tokens: int | None = DEFAULT_TOKENS
    cost: float | None = None


class BudgetReachedError(MachineError):
    """The error raised when the budget has no room for a request. It costs no bot anything."""


@dataclass
class Account:
    """What one model has spent."""

    spent: Usage = Usage()  # noqa: RUF009 (it is frozen)
    largest: Usage = Usage()  # noqa: RUF009
    """The most of each kind of token that one request has used."""
    prices: Prices | None = None
    has_replied: bool = False

    def to_json(self) -> Json:
        return {
            "spent": USAGE_ENCODING.encode(self.spent),
            "largest": USAGE_ENCODING.encode(self.largest),
            "prices": self.prices,
            "has_replied": self.has_replied,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        spent, largest = USAGE_ENCODING.decode(data["spent"]), USAGE_ENCODING.decode(data["largest"])
        return cls(spent, largest, Prices(*data["prices"]) if data["prices"] else None, data["has_replied"])


@dataclass
class Charge:
    """The cost of a request under way. Its sender fills in `usage` once that is known."""

    usage: Usage | None = None


def read_accounts(journal: Journal) -> dict[str, Account]:
    """By the model's hash."""
    return {own: Account.from_json(data) for own, data in (journal.read_accounts() or {}).items()}


class Ledger:
    """The one place where requests are paid for. Only one process at a time has a results folder's."""

    def __init__(self, budget: Budget, journal: Journal | None = None) -> None:
        self.budget = budget
        self.journal = journal or Journal()
        self._accounts = read_accounts(self.journal)
        self._under_way: set[asyncio.Future[None]] = set()

    def enter(self, models: Iterable["Model"]) -> None:
        """Note the models' present prices, at which all their tokens are counted."""
        for model in models:
            if self.budget.cost is not None and model.prices is None:
                raise InputError(
                    f"budget: cost: needs prices, so give input_price and output_price for {model.label}"
                )
            self.account(model).prices = model.prices
        self._save()

    def account(self, model: "Model") -> Account:
        return self._accounts.setdefault(model.hash, Account(prices=model.prices))

    @property
    def tokens(self) -> int:
        return sum(account.spent.tokens for account in self._accounts.values())

    @property
    def cost(self) -> float:
        return sum(own.prices.cost(own.spent) for own in self._accounts.values() if own.prices)

    def describe(self) -> str:
        """One sentence on what has been spent."""
        tokens, cost = self.budget
        spent = f"The models have used {self.tokens:,} tokens" + (f" of {tokens:,}" if tokens else "")
        if not any(account.prices for account in self._accounts.values()):
            return f"{spent}."
        return f"{spent}, at a cost of {cost_text(self.cost)}" + (f" of {cost_text(cost)}." if cost else ".")

    def has_room_for(self, wanted: Iterable[tuple["Model", Usage]]) -> bool:
        tokens, cost = self.tokens, self.cost
        for model, usage in wanted:
            tokens += usage.tokens
            cost += model.prices.cost(usage) if model.prices else 0
        return self._limit_passed(tokens, cost) is None

    def worst_case(self, model: "Model", bound: Usage) -> Usage:
        """An endpoint that has once charged more than a request's bound is expected to do so again."""
        largest = self.account(model).largest
        return Usage(
            max(bound.input_tokens, largest.input_tokens), max(bound.output_tokens, largest.output_tokens)
        )

    def must_wait(self, model: "Model", bound: Usage) -> bool:
        """Whether a request has no room now, but may have when those under way have ended."""
        return bool(self._under_way) and not self.has_room_for([(model, self.worst_case(model, bound))])

    async def wait_for_a_request(self) -> None:
        await asyncio.wait(self._under_way, return_when=asyncio.FIRST_COMPLETED)

    @contextmanager
    def charging(self, model: "Model", bound: Usage) -> Iterator[Charge]:
        """Pay for one request. Raises `BudgetReachedError` if there is no room for it."""
        if not self.has_room_for([(model, reserved := self.worst_case(model, bound))]):
            raise BudgetReachedError(self._describe_stop(model, reserved))
        account, charge = self.account(model), Charge()
        account.spent += reserved
        self._save()
        self._under_way.add(ended := asyncio.get_running_loop().create_future())
        try:
            yield charge
        finally:
            self._under_way.remove(ended)
            ended.set_result(None)
            if charge.usage is not None:
                account.spent += charge.usage + reserved * -1
                account.largest = self.worst_case(model, charge.usage)
                self._save()

    def _limit_passed(self, tokens: int, cost: float) -> str | None:
        """The key of the limit that these totals are above, if any."""
        if self.budget.tokens is not None and tokens > self.budget.tokens:
            return "tokens"
        if self.budget.cost is not None and cost > self.budget.cost:
            return "cost"
        return None

    def _describe_stop(self, model: "Model", wanted: Usage) -> str:
        price = model.prices.cost(wanted) if model.prices else 0
        key = self._limit_passed(self.tokens + wanted.tokens, self.cost + price)
        if key == "tokens":
            spent, limit, needed = f"{self.tokens:,}", f"{self.budget.tokens:,} tokens", f"{wanted.tokens:,}"
        else:
            spent, limit, needed = cost_text(self.cost), cost_text(self.budget.cost or 0), cost_text(price)
        return (
            f"The budget of {limit} is reached: {spent} are spent, and the next request could take {needed}. "
            f"Raise it with `{key}` under [budget], or with --budget-{key}."
        )

    def _save(self) -> None:
        self.journal.write_accounts({own: account.to_json() for own, account in self._accounts.items()})
