# link_lazily(TARGET TABLE FILE PREFIX) links an executable to stubs in place of the library in FILE: one jump for each
# function that starts with PREFIX, through TABLE_stubs, a table that lazy_libraries.c fills. The stubs are x86-64 code;
# on other processors the executable is linked to the library as usual.
option(CUSYNCCHECK_LAZY_LIBRARIES "Load libclang and Z3 only when there is work for them" ON)

function(link_lazily target table file prefix)
    file(REAL_PATH ${file} library)
    execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${library} OUTPUT_VARIABLE symbols ERROR_QUIET)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
    string(REGEX MATCHALL " T ${prefix}[A-Za-z0-9_]+" names "${symbols}")
    if(NOT (CUSYNCCHECK_LAZY_LIBRARIES AND names AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64"
            AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND headers MATCHES "SONAME +([^ \n]+)"))
        return()
    endif()
    set(soname ${CMAKE_MATCH_1})
    if(CUSYNCCHECK_BUNDLED)
        set(library ${soname}) # found through the executable's search path, never where it was built
    endif()
    list(TRANSFORM names REPLACE "^ T " "")
    list(REMOVE_DUPLICATES names)
    list(JOIN names "," names)
    file(CONFIGURE OUTPUT ${table}_stubs.c @ONLY CONTENT [[
__asm__(".pushsection .data\n.balign 8\n.Lrows:\n.popsection\n"
        ".irp name,@names@\n"
        ".pushsection .text\n.globl \\name\n.hidden \\name\n.type \\name,%function\n"
        "\\name: jmp *.Lentry_\\name(%rip)\n.popsection\n"
        ".pushsection .rodata\n.Lname_\\name: .asciz \"\\name\"\n.popsection\n"
        ".pushsection .data\n.quad .Lname_\\name\n.Lentry_\\name: .quad 0\n.popsection\n"
        ".endr\n"
        ".pushsection .rodata\n.Lsoname: .asciz \"@soname@\"\n.Lpath: .asciz \"@library@\"\n.popsection\n"
        ".pushsection .data\n.quad 0, 0\n"
        ".globl @table@_stubs\n@table@_stubs: .quad .Lsoname, .Lpath, .Lrows\n.popsection\n");
]])
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/${table}_stubs.c)
    target_link_options(${target} PRIVATE LINKER:--as-needed)
endfunction()
