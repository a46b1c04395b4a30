"""Where units can stand and pass, and what moving there costs."""
