"""The eye view: `framing` places the camera, `setting` paints the table and `view` the models."""
