"""What leaves the app. The Export page, the command and the Python API all call these."""
