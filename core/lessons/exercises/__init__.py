"""Each lesson's exercises. Each is a function that draws its own numbers, and names the usual slips."""
