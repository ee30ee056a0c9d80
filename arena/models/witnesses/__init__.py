"""The small models that look at a picture beside the verifier. Each is imported and loaded late."""
