"""What is asked of a rule, and a file for each kind of rule that answers."""
