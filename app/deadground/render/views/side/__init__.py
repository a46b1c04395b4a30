"""The side view: `layout` places things, `agreement` fits them to the verdict, and the rest paint."""
