"""The table, eye and side views, live under the plan."""
