"""What happens over a game's turns: who notices whom, what each side remembers, and its reports."""
