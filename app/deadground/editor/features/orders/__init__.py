"""The referee takes in written orders, plays them, and sends each side its news."""
