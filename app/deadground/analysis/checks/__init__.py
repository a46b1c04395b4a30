"""Scenario checks: findings, musts, fairness and heat maps."""
