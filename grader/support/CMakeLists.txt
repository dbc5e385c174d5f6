gridstride_part(support USES fmt::fmt OpenSSL::Crypto Threads::Threads)
set_source_files_properties(layout.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRIDSTRIDE_VERSION="${PROJECT_VERSION}")
