"""What the other modules share: checks, arrays, decks of layouts, pictures and old pickles."""
