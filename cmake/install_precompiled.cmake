# Compiles all that the installed course's lessons would compile on first use. It takes minutes, so
# it is done for a package, or when GRIDSTRIDE_PRECOMPILE is set.

set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
# The keys leave out the compiler and the system's headers, so nothing is kept from another build.
file(REMOVE_RECURSE "${root}/share/gridstride/precompiled" "${work}")
if((packaging OR DEFINED ENV{GRIDSTRIDE_PRECOMPILE}) AND EXISTS "${root}/share/gridstride/course")
  message(STATUS "Compiling the lessons' cases")
  # conda's builders set LD_RUN_PATH, which the linker would write into each file.
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env --unset=LD_RUN_PATH
                          "GRIDSTRIDE_CACHE=${work}/cache"
                          "GRIDSTRIDE_PRECOMPILE_INTO=${work}/precompiled" "${root}/bin/grader" all
                          --prepare --course "${root}/share/gridstride/course"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(INSTALL "${work}/precompiled" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/gridstride"
       NO_SOURCE_PERMISSIONS MESSAGE_NEVER)
endif()
