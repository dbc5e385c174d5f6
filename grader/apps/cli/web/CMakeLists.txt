gridstride_commands(grader-web USES web)
