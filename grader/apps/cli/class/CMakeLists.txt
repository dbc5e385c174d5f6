gridstride_commands(grader-class USES ci classroom)
