// Writes the declarations that the guesses call for. Constants have a value, and constexpr functions a body, only
// because array bounds need one: lowering treats whatever is declared here as unknown.
#include "analyzer/frontend/recovery/guess.h"

#include <ctype.h>
#include <string.h>

#define SIZE_NAMES "size num max min dim tile block warp thread count width height len per"
#define CLASS_NAMES "stream handle event context tensor array view ptr ref"
#define REAL_NAMES "real float scalar half double mixed fp16 fp32 bf16 acc dtype value data"

enum { USUAL_CONSTANT = 32, USUAL_BLOCK_SIZE = 256, FIRST_ENUMERATOR = 33 };

typedef struct Writer {
    Text text;
    const Guesses *guesses;
    int enumerators;
} Writer;

typedef enum GuessKind { GUESS_NAMESPACE, GUESS_CLASS, GUESS_SCALAR, GUESS_FUNCTION, GUESS_VALUE } GuessKind;

// 4 for `real4`, or 0 if the name or the members are not those of a CUDA vector.
static int vector_width(const Guess *type) {
    size_t length = strlen(type->name);
    int width = length > 1 && !isdigit((unsigned char)type->name[length - 2]) ? type->name[length - 1] - '0' : 0;
    if (width < 2 || width > 4 || type->is_indexed || (!type->members.count && !guess_name_has(type->name, REAL_NAMES)))
        return 0;
    FOR_EACH (member, type->members)
        if ((*member)->name[1] || !memchr("xyzw", (*member)->name[0], width))
            return 0;
    return width;
}

static GuessKind kind_of(const Guess *guess, bool is_in_class) {
    bool is_template = guess->template_forms.count > 0;
    bool is_type = guess->is_type || (guess->may_be_type && !guess->is_value && !guess->is_called);
    if (guess->scoped.count)
        return is_type || is_template || is_in_class || guess->is_called ? GUESS_CLASS : GUESS_NAMESPACE;
    if (!is_type)
        return guess->is_called ? GUESS_FUNCTION : GUESS_VALUE;
    bool is_class = is_template || guess->is_class || guess->is_indexed || guess->members.count ||
                    (guess_name_has(guess->name, CLASS_NAMES) && !guess->is_integer);
    return is_class && (is_template || !vector_width(guess)) ? GUESS_CLASS : GUESS_SCALAR;
}

static const char *number_type(const Guess *guess, const char *real_names) {
    return !guess->is_integer && guess_name_has(guess->name, real_names) ? "float" : "int";
}

static void write_parameters(Writer *writer, const char *form) {
    for (; *form; form++)
        text_append(&writer->text, *form == 'v' ? "__CSC_VALUE = 0, " : "class = void, ");
}

static void write_template_head(Writer *writer, const Guess *guess) {
    const char *longest = NULL;
    FOR_EACH (form, guess->template_forms)
        if (!longest || strlen(*form) > strlen(longest))
            longest = *form;
    if (longest) {
        text_append(&writer->text, "template <");
        write_parameters(writer, longest);
        text_append(&writer->text, "class...> ");
    }
}

static const char *result_type(const Writer *writer, const Guess *function) {
    const char *made = string_starts_with(function->name, "make_") ? function->name + strlen("make_") : "";
    const Guess *type = guess_find(&writer->guesses->global.scoped, made, strlen(made));
    if (type && !type->macro && !type->is_withdrawn && kind_of(type, false) == GUESS_SCALAR)
        return type->name;
    if (function->is_pointer || function->is_indexed)
        return function->is_opaque ? "__csc_any *" : "float *";
    if (function->is_assigned)
        return "float &";
    return function->is_number && !function->is_opaque ? number_type(function, "sqrt exp log sin cos float")
                                                       : "__csc_any";
}

static void write_doubt(Writer *writer, const char *name, size_t length) {
    text_format(&writer->text, "__attribute__((deprecated(\"'%.*s" DOUBT_MESSAGE "\"))) ", (int)length, name);
}

static void write_function(Writer *writer, const Guess *function, const char *specifier, const char *qualifier) {
    if (function->is_doubtful) {
        write_doubt(writer, function->name, strlen(function->name) - strlen("_"));
        text_format(&writer->text, "__CSC_ANY int %s();\n", function->name);
        return;
    }
    const StringList *forms = &function->template_forms;
    for (size_t i = 0; i <= forms->count; i++) {
        const char *form = i < forms->count ? forms->items[i] : "";
        // A trailing pack takes explicit type arguments, and the longest of related forms takes the shorter ones'
        // calls.
        bool is_covered = i < forms->count && !*form;
        FOR_EACH (other, *forms)
            is_covered |= strlen(*other) > strlen(form) && string_starts_with(*other, form);
        if (is_covered)
            continue;
        text_append(&writer->text, "template <");
        write_parameters(writer, form);
        if (function->is_constexpr && !function->is_opaque)
            text_format(&writer->text, "class... A> %s__CSC_ANY constexpr int %s(A...)%s { return %d; }\n", specifier,
                        function->name, qualifier, USUAL_CONSTANT);
        else
            text_format(&writer->text, "class... A> %s__CSC_ANY %s %s(A...)%s;\n", specifier,
                        result_type(writer, function), function->name, qualifier);
    }
}

static const char *object_type(const Guess *object, bool is_in_any) {
    if (object->is_pointer || object->is_indexed)
        return object->is_opaque ? "__csc_any *" : "float *";
    bool is_opaque = object->is_opaque || (!object->is_number && guess_name_has(object->name, "ptr"));
    return is_opaque && !is_in_any ? "__csc_any" : "int";
}

static void write_value(Writer *writer, const Guess *value, bool is_in_class) {
    write_template_head(writer, value);
    const char *name = value->name;
    bool is_variable = value->is_assigned || value->is_indexed || value->is_opaque;
    // What is not a constant by its name may well differ between threads, or be shared by them.
    bool is_constant =
        isupper((unsigned char)name[0]) || (name[0] == 'k' && name[1] && !islower((unsigned char)name[1]));
    if ((is_variable || !is_constant) && guess_find(&writer->guesses->global.scoped, name, strlen(name)) == value)
        write_doubt(writer, name, strlen(name));
    if (is_variable) {
        text_format(&writer->text, "%s __device__ %s %s;\n", is_in_class ? "static" : "extern",
                    object_type(value, false), value->name);
        return;
    }
    bool is_block_size =
        guess_name_has(value->name, "THREADS THREAD_NUM THREADNUM BLOCK_SIZE BLOCKSIZE GROUP_SIZE TPB") &&
        !guess_name_has(value->name, "WARP");
    // What may be an enumerator must differ from its fellows, in a switch and among specializations.
    bool is_size = !value->is_case_label && (value->is_number || guess_name_has(value->name, SIZE_NAMES));
    int number = !is_size        ? FIRST_ENUMERATOR + writer->enumerators++
                 : is_block_size ? USUAL_BLOCK_SIZE
                                 : USUAL_CONSTANT;
    text_format(&writer->text, "static constexpr %s %s = %d;\n", number_type(value, "EPSILON CUTOFF _PI"), value->name,
                number);
}

static void write_scope(Writer *writer, const Guess *scope, bool is_class);

static void write_class(Writer *writer, const Guess *type, const char *name) {
    bool is_any = type == &writer->guesses->global;
    write_template_head(writer, type);
    text_format(&writer->text, "struct %s : __csc_made_up {\n", name);
    if (is_any)
        text_append(&writer->text, "template <class A> __CSC_ANY __csc_any &operator=(A);\n");
    else
        text_format(&writer->text, "%s() = default;\ntemplate <class A, class... B> __CSC_ANY %s(A, B...) {}\n", name,
                    name);
    text_append(&writer->text, "template <class A> __CSC_ANY __csc_any &operator[](A) const;\n"
                               "template <class... A> __CSC_ANY __csc_any &operator()(A...) const;\n"
                               "__CSC_ANY __csc_any &operator*() const;\n__CSC_ANY __csc_any *operator->() const;\n");
    FOR_EACH (item, type->members) {
        const Guess *member = *item;
        if (string_equals(member->name, name) ||
            (!is_any && guess_find(&type->scoped, member->name, strlen(member->name))))
            continue;
        if (member->is_called)
            write_function(writer, member, "", " const");
        else
            text_format(&writer->text, "%s %s;\n", object_type(member, is_any), member->name);
    }
    if (!is_any)
        write_scope(writer, type, true);
    text_append(&writer->text, "};\n");
}

static void write_guess(Writer *writer, const Guess *guess, GuessKind kind, bool is_in_class) {
    switch (kind) {
    case GUESS_NAMESPACE:
        text_format(&writer->text, "namespace %s {\n", guess->name);
        write_scope(writer, guess, false);
        text_append(&writer->text, "}\n");
        break;
    case GUESS_CLASS:
        write_class(writer, guess, guess->name);
        break;
    case GUESS_SCALAR:
        if (vector_width(guess))
            text_format(&writer->text, "typedef %s%d %s;\n", guess_name_has(guess->name, "int") ? "int" : "float",
                        vector_width(guess), guess->name);
        else
            text_format(&writer->text, "typedef %s %s;\n",
                        guess_name_has(guess->name, "64 long") ? "long" : number_type(guess, REAL_NAMES), guess->name);
        break;
    case GUESS_FUNCTION:
        write_function(writer, guess, is_in_class ? "static " : "", "");
        break;
    case GUESS_VALUE:
        write_value(writer, guess, is_in_class);
        break;
    }
}

// Scalar types come first, since functions may return them.
static void write_scope(Writer *writer, const Guess *scope, bool is_class) {
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH (item, scope->scoped) {
            const Guess *guess = *item;
            GuessKind kind = kind_of(guess, is_class);
            bool is_constructor = is_class && string_equals(guess->name, scope->name);
            if (!guess->macro && !guess->is_withdrawn && !is_constructor && (kind == GUESS_SCALAR) == (pass == 0))
                write_guess(writer, guess, kind, is_class);
        }
    }
}

const char *guesses_text(const Guesses *guesses) {
    Writer writer = {{.arena = guesses->arena}, guesses};
    text_append(&writer.text, "#pragma clang system_header\n");
    FOR_EACH (header, guesses->headers)
        text_format(&writer.text, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", *header, *header);
    if (guesses->needs_vector_operators)
        text_append(&writer.text, "#define __CSC_VECTOR_OPERATORS\n");
    text_append(&writer.text, "#include <cusynccheck_guesses.h>\n");
    write_class(&writer, &guesses->global, "__csc_any");
    write_scope(&writer, &guesses->global, false);
    FOR_EACH (guess, guesses->global.scoped)
        if ((*guess)->macro)
            text_format(&writer.text, "#ifndef %s\n#define %s%s\n#endif\n", (*guess)->name, (*guess)->name,
                        (*guess)->macro);
    text_append(&writer.text, "#pragma clang diagnostic warning \"-Wdeprecated-declarations\"\n");
    if (guesses->ignores_execution_spaces)
        text_append(&writer.text, "#pragma clang force_cuda_host_device begin\n");
    return text_string(&writer.text);
}
