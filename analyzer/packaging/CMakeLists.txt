# What `cmake --install` and CPack deliver. The binary carries its headers, pages and programs, so it runs from anywhere.
include(GNUInstallDirs)

add_executable(fill_template fill_template.c)
target_link_libraries(fill_template PRIVATE cli)
set(filled cusynccheck.1 completion.bash)
foreach(name IN LISTS filled)
    add_custom_command(OUTPUT filled/${name}
        COMMAND ${CMAKE_COMMAND} -E make_directory filled
        COMMAND fill_template ${CMAKE_CURRENT_SOURCE_DIR}/${name} filled/${name}
        DEPENDS fill_template ${name} VERBATIM)
endforeach()
list(TRANSFORM filled PREPEND filled/)
add_custom_target(manual_and_completion ALL DEPENDS ${filled})

# A libclang outside the loader's own folders must still be found after installation. Linking with the final
# search path keeps CMake from padding it with an empty entry, which would load libraries from the checked project.
set_target_properties(cusynccheck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS cusynccheck)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/filled/cusynccheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/filled/completion.bash RENAME cusynccheck
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cusynccheck project")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds races, missing fences and barriers, and waits that may never end.\nIt needs no GPU, no annotations and no working build.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
# dpkg-shlibdeps finds the libraries that are linked. It cannot know of libclang and Z3, which are loaded on demand, nor
# that checking a file reads clang's own headers and those of the C and C++ libraries.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libz3-4, libc6-dev, libstdc++-12-dev | libstdc++-dev")
if(CLANG_INCLUDE_DIR MATCHES "/llvm-([0-9]+)/")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang1-${CMAKE_MATCH_1}, libclang-common-${CMAKE_MATCH_1}-dev")
endif()
include(CPack)
