"""How a range of layouts is shared among workers, and its parts are added up."""
