"""From the words that respondents typed to concepts of the graph."""
