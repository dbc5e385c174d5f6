gridstride_part(cli USES authoring course report student support CLI11::CLI11
)

install(FILES completion/grader.bash RENAME grader
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES completion/_grader DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
