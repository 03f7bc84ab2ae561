"""What a step is drawn with: marks on plots, in frames that controls choose among."""
