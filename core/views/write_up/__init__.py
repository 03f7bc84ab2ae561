"""What a paper reports beside its results: who was studied, the methods, and the equation."""
