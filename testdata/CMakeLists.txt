# Unit tests are the *_test.c files beside the code. End-to-end tests are the Python modules in end_to_end/.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/analyzer/*_test.c ${PROJECT_SOURCE_DIR}/reports/*_test.c ${PROJECT_SOURCE_DIR}/rules/*_test.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE cli PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

file(GLOB end_to_end_tests CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(source IN LISTS end_to_end_tests)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "CUSYNCCHECK=${PROJECT_BINARY_DIR}/cusynccheck")
endforeach()

# The longest start first, so that no core is left with one of them at the end.
set_tests_properties(test_hook_build test_nvcc test_cases test_parsing PROPERTIES COST 100)
