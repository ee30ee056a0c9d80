"""Each witness holds the logic for one kind of claim, and is given its engine as a plain callable."""
