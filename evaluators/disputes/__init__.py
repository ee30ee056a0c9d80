"""Where several answers about one picture agree and disagree, and whom the evidence favours."""
