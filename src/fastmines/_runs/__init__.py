"""Who plays a range of layouts, how it is shared among workers, and how its parts add up."""
