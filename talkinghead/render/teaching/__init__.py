"""Teaching views: other framings, the midline cutaway, cues and the word strip."""
