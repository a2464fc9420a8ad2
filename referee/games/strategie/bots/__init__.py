"""Stratégie's AI: the built-in opponents, and the evaluator behind `referee analyse` and hints.

`opponents.py` defines `greedy`, `search` and `expert` as three skill levels of the search in `search.py`.
That search picks among the plans of `plans.py`, which adds up each plan's value from these parts:

- `belief_state.py`: what each fight is worth, given the `odds.py` of the hidden pieces
- `opportunities.py`: the attacks that a plan prepares
- `threats.py`, `flag_safety.py` and `traps.py`: what the enemy can do in return
"""
