"""The tools of a bot's author: kits, checks, reruns, analysis, tuning, export and positions."""
