gridstride_part(submissions USES support lib::archive)
