"""Users' own solvers: functions and programs."""
