cmake_minimum_required(VERSION 3.20)
project(cusynccheck VERSION 0.2.0 DESCRIPTION "Static checker for CUDA synchronization bugs" LANGUAGES NONE)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "cusynccheck runs on Linux only, and this system is ${CMAKE_SYSTEM_NAME}. On Windows, use WSL.")
endif()
enable_language(C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(CUSYNCCHECK_WERROR "Treat compiler warnings as errors" OFF)
option(CUSYNCCHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CUSYNCCHECK_BUNDLED "Build for a self-contained package, with the libraries in ../lib/cusynccheck" OFF)
option(BUILD_TESTING "Build the tests, which need cmocka and Python" OFF)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE CUSYNCCHECK_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
if(CUSYNCCHECK_WERROR)
    add_compile_options(-Werror)
endif()
if(CUSYNCCHECK_SANITIZE)
    add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

include(analyzer/packaging/libraries.cmake)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    analyzer/frontend/headers/* rules/*.md rules/*.cu rules/*.cuh reports/*.sql reports/page/*)
list(JOIN embedded "\n" embedded_list)
file(CONFIGURE OUTPUT embedded.txt CONTENT "${embedded_list}\n")
add_custom_command(OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=embedded.txt -DOUTPUT=embedded_files.c
            -P ${PROJECT_SOURCE_DIR}/analyzer/embed.cmake
    DEPENDS ${embedded} analyzer/embed.cmake ${PROJECT_BINARY_DIR}/embedded.txt VERBATIM)

# One library per layer, linked only to the layers that it may use.
function(add_layer name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.c$")
    add_library(${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/empty.c)
    target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
file(CONFIGURE OUTPUT empty.c CONTENT "typedef int empty;\n")

add_layer(base analyzer/base PkgConfig::LIBRARIES Iconv::Iconv Threads::Threads m ${CMAKE_DL_LIBS})
target_sources(base PRIVATE embedded_files.c)
add_layer(ir analyzer/ir base)
add_layer(frontend analyzer/frontend ir ${CLANG_LIBRARY})
target_include_directories(frontend SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
file(STRINGS ${CLANG_INCLUDE_DIR}/clang-c/Index.h class_accessors REGEX "clang_visitCXXMethods")
if(class_accessors)
    target_compile_definitions(frontend PRIVATE LIBCLANG_HAS_ACCESSORS)
endif()
add_layer(model analyzer/model ir z3)
add_layer(rules rules model)
add_layer(reports reports base)
add_layer(cli analyzer/cli frontend rules reports)

add_executable(cusynccheck analyzer/cli/main.c)
target_link_libraries(cusynccheck PRIVATE cli)
include(analyzer/base/lazy_libraries.cmake)
link_lazily(cusynccheck libclang ${CLANG_LIBRARY} clang_)
link_lazily(cusynccheck libz3 ${Z3_LIBRARY} Z3_)

add_subdirectory(analyzer/packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(testdata)
endif()
