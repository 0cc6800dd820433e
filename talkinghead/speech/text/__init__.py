"""Written English to spoken words with phones. Start at `pronounce`."""
