gridstride_commands(grader-authoring USES authoring)
