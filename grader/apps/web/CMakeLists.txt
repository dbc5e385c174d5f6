# `grader LESSON --html` needs no server.
add_library(web_page STATIC guard.cpp page.cpp)
gridstride_configure(web_page)
target_link_libraries(web_page PUBLIC course report base OpenSSL::Crypto)

gridstride_part(web USES web_page student grading report httplib::httplib cmark::gfm
                         nlohmann_json::nlohmann_json
                    EXCLUDE "^(page/|guard\\.cpp|page\\.cpp)")

# The page is not part of the default build, so that someone who only uses the terminal never needs
# Node. Its packages go into the build tree, beside a copy of its sources.
set(page_source "${CMAKE_CURRENT_SOURCE_DIR}/page")
set(page_work "${CMAKE_CURRENT_BINARY_DIR}/page")
set(page_bundle "${GRIDSTRIDE_SHARE_DIR}/page")
file(MAKE_DIRECTORY "${page_work}")
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/src/* page/tests/*)
file(GLOB page_settings CONFIGURE_DEPENDS page/*.json page/*.mjs ../../base/messages/en/page.json)

set(npm_options --ignore-scripts --no-audit --no-fund --loglevel=error)
if(NOT BUILD_TESTING)
  list(APPEND npm_options --omit=dev)
endif()
add_custom_command(
  OUTPUT "${page_work}/installed"
  COMMAND ${CMAKE_COMMAND} -E copy "${page_source}/package.json" "${page_source}/package-lock.json" .
  COMMAND npm ci ${npm_options}
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS page/package.json page/package-lock.json
  WORKING_DIRECTORY "${page_work}"
  COMMENT "Fetching the page's packages"
  VERBATIM)
add_custom_command(
  OUTPUT "${page_bundle}/page.js" "${page_bundle}/page.css" "${page_bundle}/LICENSES.txt"
  COMMAND ${CMAKE_COMMAND} -E rm -rf src tests
  COMMAND ${CMAKE_COMMAND} -E copy_directory "${page_source}/src" src
  COMMAND ${CMAKE_COMMAND} -E copy_directory "${page_source}/tests" tests
  COMMAND ${CMAKE_COMMAND} -E copy ${page_settings} .
  COMMAND node build.mjs "${page_bundle}"
  DEPENDS "${page_work}/installed" ${page_files} ${page_settings}
  WORKING_DIRECTORY "${page_work}"
  COMMENT "Bundling the page"
  VERBATIM)
add_custom_target(page DEPENDS "${page_bundle}/page.js")

if(BUILD_TESTING)
  file(GLOB page_tests CONFIGURE_DEPENDS page/tests/*_test.ts)
  list(TRANSFORM page_tests REPLACE ".*/(.*)_test\\.ts$" "\\1")
  foreach(name IN LISTS page_tests ITEMS types)
    add_test(NAME page.${name}
             COMMAND sh "${page_source}/tests/run.sh" ${name} "${PROJECT_BINARY_DIR}/bin/grader"
                     "${PROJECT_SOURCE_DIR}"
             WORKING_DIRECTORY "${page_work}")
    set_tests_properties(page.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endif()
