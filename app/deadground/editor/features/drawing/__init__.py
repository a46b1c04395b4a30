"""The tools that draw terrain and place units."""
