# Finds the libraries that the checker needs. One that is missing or too old is refused here, by name, so that it does
# not surface later as a compiler error or a wrong result.
set(oldest_libclang 19)
set(oldest_sqlite 3.31.0) # for SQLITE_DBCONFIG_TRUSTED_SCHEMA
set(oldest_z3 4.8.12)

function(require_version name oldest found place)
    if(NOT found)
        message(FATAL_ERROR "cusynccheck needs ${name} ${oldest} or newer, and found none. See docs/install.md.")
    elseif(found VERSION_LESS oldest)
        message(FATAL_ERROR
            "cusynccheck needs ${name} ${oldest} or newer, and found ${found} in ${place}. See docs/install.md.")
    endif()
endfunction()

# libclang's headers do not say which release they belong to, so the library is asked.
function(ask_libclang_version result)
    file(CONFIGURE OUTPUT libclang_version.c CONTENT [[
#include <clang-c/Index.h>
#include <stdio.h>
int main(void) { return puts(clang_getCString(clang_getClangVersion())) < 0; }
]])
    try_run(libclang_status libclang_links ${PROJECT_BINARY_DIR}/libclang_version ${PROJECT_BINARY_DIR}/libclang_version.c
        CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${CLANG_INCLUDE_DIR} LINK_LIBRARIES ${CLANG_LIBRARY}
        COMPILE_OUTPUT_VARIABLE compiler_output RUN_OUTPUT_VARIABLE answer)
    if(NOT answer MATCHES "version ([0-9.]+)")
        message(FATAL_ERROR "The libclang in ${CLANG_LIBRARY} cannot be used:\n${compiler_output}\n${answer}")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# The newest libclang wins, unless LLVM_ROOT names one. The folders are those of Debian and of Red Hat.
set(LLVM_ROOT "" CACHE PATH "The LLVM installation whose libclang is used")
if(NOT LLVM_ROOT)
    file(GLOB clang_headers /usr/lib/llvm-*/include/clang-c/Index.h /usr/lib64/llvm*/include/clang-c/Index.h)
    list(SORT clang_headers COMPARE NATURAL ORDER DESCENDING)
    list(TRANSFORM clang_headers REPLACE "/include/clang-c/Index.h$" "")
    set(LLVM_ROOT ${clang_headers})
endif()
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS ${LLVM_ROOT} PATH_SUFFIXES include)
find_library(CLANG_LIBRARY clang HINTS ${LLVM_ROOT} PATH_SUFFIXES lib lib64)
if(CLANG_INCLUDE_DIR AND CLANG_LIBRARY)
    ask_libclang_version(libclang_version)
endif()
set(libclang_place ${CLANG_LIBRARY})
if(NOT libclang_version VERSION_GREATER_EQUAL oldest_libclang)
    # Forgotten, so that the next run finds the one that has been installed since.
    unset(CLANG_INCLUDE_DIR CACHE)
    unset(CLANG_LIBRARY CACHE)
endif()
require_version(libclang ${oldest_libclang} "${libclang_version}" "${libclang_place}")

# Not every system gives Z3 a pkg-config file, so its version is read from its header.
find_path(Z3_INCLUDE_DIR z3_version.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY z3)
if(Z3_INCLUDE_DIR AND Z3_LIBRARY)
    file(STRINGS ${Z3_INCLUDE_DIR}/z3_version.h z3_version REGEX "Z3_FULL_VERSION")
    string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" z3_version "${z3_version}")
endif()
require_version(Z3 ${oldest_z3} "${z3_version}" "${Z3_LIBRARY}")
add_library(z3 UNKNOWN IMPORTED)
set_target_properties(z3 PROPERTIES IMPORTED_LOCATION ${Z3_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Z3_INCLUDE_DIR})

# A bundle has GNU libiconv, since a small system's glibc may come without the modules for UTF-16 and Windows-1252.
if(CUSYNCCHECK_BUNDLED)
    set(Iconv_IS_BUILT_IN OFF)
endif()
find_package(Iconv REQUIRED)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
unset(SQLITE_FOUND CACHE) # or an upgrade would go unseen
pkg_check_modules(SQLITE QUIET sqlite3)
require_version(SQLite ${oldest_sqlite} "${SQLITE_VERSION}" "${SQLITE_LIBDIR}")
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET sqlite3 jansson>=2.13 libxxhash)
