"""How much a bot's deals tell, when some of its tables played the same matches again and again."""

from dataclasses import dataclass, field


@dataclass
class Sample:
    """The size of one bot's evidence.

    A deal at one table is one observation. All the deals of a table at which nothing varied are one
    observation together, with the weight of them all. That changes no estimate, only its interval.
    """

    deals: int = 0
    table_deals: int = 0
    """Its deals, each counted once for every table at which the bot played it."""
    repeated: list[float] = field(default_factory=list)
    """For each of its tables at which nothing varied, how often the same matches were played."""
    repeated_openings: int = 0
    """How many different openings those tables had. The beginning of the game is one."""

    @property
    def design_effect(self) -> float:
        """By Kish's formula, how many times too small a variance is that takes no account of the repeats."""
        return 1 + sum(times * (times - 1) for times in self.repeated) / (self.table_deals or 1)

    @property
    def observations(self) -> float:
        """How many independent observations would tell as much."""
        return self.table_deals / self.design_effect

    @property
    def independent_deals(self) -> float:
        varied = self.table_deals - sum(self.repeated)
        return min(self.deals, self.observations, varied + self.repeated_openings)
