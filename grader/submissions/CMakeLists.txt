gridstride_part(submissions USES support PkgConfig::archive)
