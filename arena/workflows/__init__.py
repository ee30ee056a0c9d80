"""What the arena does, as plain functions that the page and the commands share."""
