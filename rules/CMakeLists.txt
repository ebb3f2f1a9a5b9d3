# The rules' GPU programs, as a project of their own that needs only CMake and the CUDA Toolkit:
#     cmake -S rules -B build-repro && cmake --build build-repro -j && ctest --test-dir build-repro -V
cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES OFF) # CMake's own `native` refuses a machine with no GPU, and nvcc's does not
project(cusynccheck_repro LANGUAGES CUDA)

set(REPRO_ARCH native CACHE STRING "The GPU to build for, as nvcc's -arch takes it")
enable_testing()

file(GLOB sources CONFIGURE_DEPENDS */repro.cu)
foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(rule ${folder} NAME)
    add_executable(${rule} ${source})
    target_compile_options(${rule} PRIVATE -std=c++17 -arch=${REPRO_ARCH})

    file(STRINGS ${source} needs_ptx REGEX "lockstep\\.cuh")
    if(needs_ptx)
        add_custom_command(TARGET ${rule} POST_BUILD VERBATIM
            COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -arch=compute_75 -ptx ${source} -o $<TARGET_FILE:${rule}>.ptx)
    endif()

    add_test(NAME ${rule} COMMAND ${rule})
    set_tests_properties(${rule} PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON TIMEOUT 300)
endforeach()
