# The build tree already has the installed shape, so its folders are installed as they are.

# Handouts and exports carry the grader's sources, to be built elsewhere.
file(MAKE_DIRECTORY "${GRIDSTRIDE_SHARE_DIR}/source" "${PROJECT_BINARY_DIR}/libexec")
foreach(name CMakeLists.txt .devcontainer bin cmake docs grader)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${name}" "${GRIDSTRIDE_SHARE_DIR}/source/${name}" SYMBOLIC)
endforeach()
install(FILES CMakeLists.txt DESTINATION share/gridstride/source)
install(DIRECTORY .devcontainer bin cmake docs grader DESTINATION share/gridstride/source
        USE_SOURCE_PERMISSIONS PATTERN "*_test.*" EXCLUDE PATTERN testdata EXCLUDE PATTERN node_modules EXCLUDE)

configure_file(cmake/install_steps.cmake.in install_steps.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/install_steps.cmake")

set(readable OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
set(runnable ${readable} OWNER_EXECUTE GROUP_EXECUTE WORLD_EXECUTE)
install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/grader" DESTINATION bin)
foreach(folder libexec lib/gridstride)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/${folder}/" DESTINATION ${folder}
          FILE_PERMISSIONS ${runnable})
endforeach()
install(DIRECTORY "${GRIDSTRIDE_SHARE_DIR}/" DESTINATION share/gridstride
        FILE_PERMISSIONS ${readable} REGEX "/share/gridstride/+source$" EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/gridstride OPTIONAL)

# Last, since it runs the installed grader.
install(CODE "set(work [[${PROJECT_BINARY_DIR}/precompiling]])")
install(SCRIPT cmake/install_precompiled.cmake)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME gridstride)
set(CPACK_PACKAGE_FILE_NAME "gridstride-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The Gridstride project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CUDA course and grader that needs no GPU")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs a student's CUDA on a checking simulator, and names the mistake.\nNeeds nvcc 12 or later.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A course's own cases are compiled on first use. nvcc is only suggested: most come from NVIDIA or
# conda-forge.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:11), libgtest-dev, libgmock-dev, libfmt-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nvidia-cuda-toolkit (>= 12) | cuda-toolkit")
include(CPack)
