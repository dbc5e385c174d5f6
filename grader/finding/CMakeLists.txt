gridstride_part(finding USES support)
