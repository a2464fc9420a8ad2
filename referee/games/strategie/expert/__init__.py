"""Stratégie's built-in `expert`, and the evaluator that shares its judgement."""
