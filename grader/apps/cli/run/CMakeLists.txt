gridstride_commands(grader-run USES run)
