"""Finding an answer in what a person or a program wrote, for every kind of problem."""
