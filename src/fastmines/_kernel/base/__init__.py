"""Arguments, memory, stopping and results. One build serves every back end."""
