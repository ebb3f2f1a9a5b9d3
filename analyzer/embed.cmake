# Writes OUTPUT, a C file that defines `embedded_files` from the files under ROOT that the file LIST names.
# The assembler's .incbin keeps this quick however large they are.
file(STRINGS "${LIST}" paths ENCODING UTF-8)
list(SORT paths)
set(data "")
set(rows "")
set(count 0)
foreach(path IN LISTS paths)
    file(SIZE "${ROOT}/${path}" size)
    file(MD5 "${ROOT}/${path}" digest)
    string(APPEND data "// ${digest}\n"
        "__asm__(\".section .rodata\\nembedded_${count}: .incbin \\\"${ROOT}/${path}\\\"\\n.byte 0\\n.previous\");\n"
        "extern const char embedded_${count}[] __attribute__((visibility(\"hidden\")));\n")
    string(APPEND rows "    {\"${path}\", embedded_${count}, ${size}},\n")
    math(EXPR count "${count} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"analyzer/base/embedded.h\"\n${data}"
    "const EmbeddedFile embedded_files[] = {\n${rows}    {0},\n};\nconst size_t embedded_file_count = ${count};\n")
