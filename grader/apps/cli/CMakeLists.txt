gridstride_part(cli USES course gpu grading report sandbox student base toolchain web_page
                         CLI11::CLI11
                TEST_NEEDS grader)
gridstride_program(grader bin SOURCES main.cpp USES cli)

# gridstride_commands(NAME USES target...)
#
# The program libexec/NAME is the grader with the current folder's commands too. The grader hands
# those over to it, so a checkout builds it on first use.
function(gridstride_commands name)
  gridstride_own_sources(sources)
  gridstride_program(${name} libexec SOURCES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/main.cpp" ${sources}
                     ${ARGN} cli)
  gridstride_first_use(${name} grader)
endfunction()

install(FILES completion/grader.bash RENAME grader
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES completion/_grader DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
