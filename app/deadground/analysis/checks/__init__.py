"""Scenario checks: findings, requirements, fairness and heat maps."""
