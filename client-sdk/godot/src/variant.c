#include "variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

GDExtensionInterfaceGetProcAddress godot_function;

// Looked up once, since every frame calls them.
static struct {
    GDExtensionInterfaceGetVariantFromTypeConstructor from;
    GDExtensionInterfaceGetVariantToTypeConstructor to;
    GDExtensionInterfaceVariantGetPtrDestructor destructor;
    GDExtensionInterfaceVariantConstruct construct;
    GDExtensionInterfaceVariantDestroy destroy;
    GDExtensionInterfaceVariantGetType type;
    GDExtensionInterfaceVariantGet get;
    GDExtensionInterfaceVariantSet set;
    GDExtensionInterfaceVariantCall call;
    GDExtensionInterfaceStringNewWithUtf8CharsAndLen new_string;
    GDExtensionInterfaceStringToUtf8Chars read_string;
    GDExtensionInterfaceStringNameNewWithLatin1Chars new_name;
} godot;

void variant_start(GDExtensionInterfaceGetProcAddress get_function) {
    godot_function = get_function;
    godot.from = GODOT(GetVariantFromTypeConstructor, "get_variant_from_type_constructor");
    godot.to = GODOT(GetVariantToTypeConstructor, "get_variant_to_type_constructor");
    godot.destructor = GODOT(VariantGetPtrDestructor, "variant_get_ptr_destructor");
    godot.construct = GODOT(VariantConstruct, "variant_construct");
    godot.destroy = GODOT(VariantDestroy, "variant_destroy");
    godot.type = GODOT(VariantGetType, "variant_get_type");
    godot.get = GODOT(VariantGet, "variant_get");
    godot.set = GODOT(VariantSet, "variant_set");
    godot.call = GODOT(VariantCall, "variant_call");
    godot.new_string = GODOT(StringNewWithUtf8CharsAndLen, "string_new_with_utf8_chars_and_len");
    godot.read_string = GODOT(StringToUtf8Chars, "string_to_utf8_chars");
    godot.new_name = GODOT(StringNameNewWithLatin1Chars, "string_name_new_with_latin1_chars");
}

static variant wrap(GDExtensionVariantType type, void *value) {
    variant made = {0};
    godot.from(type)(&made, value);
    return made;
}

variant variant_of_flag(bool flag) {
    return wrap(TYPE(BOOL), &(GDExtensionBool){flag});
}

variant variant_of_whole(int64_t whole) {
    return wrap(TYPE(INT), &whole);
}

variant variant_of_number(double number) {
    return wrap(TYPE(FLOAT), &number);
}

variant variant_of_text(const char *text) {
    return text ? variant_of_utf8(text, strlen(text)) : (variant){0};
}

variant variant_of_utf8(const char *bytes, size_t size) {
    void *string;
    godot.new_string((void *)&string, bytes, (GDExtensionInt)size);
    variant made = wrap(TYPE(STRING), (void *)&string);
    godot.destructor(TYPE(STRING))((void *)&string);
    return made;
}

variant variant_empty(GDExtensionVariantType type) {
    variant made = {0};
    godot.construct(type, &made, NULL, 0, &(GDExtensionCallError){0});
    return made;
}

variant variant_converted(GDExtensionVariantType type, variant taken) {
    variant made = {0};
    godot.construct(type, &made, (GDExtensionConstVariantPtr[]){&taken}, 1, &(GDExtensionCallError){0});
    variant_drop(taken);
    return made;
}

void variant_drop(variant taken) {
    godot.destroy(&taken);
}

GDExtensionVariantType variant_type(const variant *value) {
    return godot.type(value);
}

bool variant_flag(const variant *value) {
    GDExtensionBool flag;
    godot.to(TYPE(BOOL))(&flag, (void *)value);
    return flag;
}

int64_t variant_whole(const variant *value) {
    int64_t whole;
    godot.to(TYPE(INT))(&whole, (void *)value);
    return whole;
}

double variant_number(const variant *value) {
    double number;
    godot.to(TYPE(FLOAT))(&number, (void *)value);
    return number;
}

char *variant_text(const variant *value, size_t *size) {
    void *string;
    godot.to(TYPE(STRING))((void *)&string, (void *)value);
    GDExtensionInt length = godot.read_string((void *)&string, NULL, 0);
    char *text = calloc((size_t)length + 1, 1);
    if (!text) abort();
    godot.read_string((void *)&string, text, length);
    godot.destructor(TYPE(STRING))((void *)&string);
    if (size) *size = (size_t)length;
    return text;
}

variant variant_call(const variant *value, const char *method, const variant *argument) {
    void *name;
    variant result = {0};
    godot.new_name((void *)&name, method, false);
    godot.call((void *)value, (void *)&name, (GDExtensionConstVariantPtr[]){argument}, argument != NULL,
               &result, &(GDExtensionCallError){0});
    godot.destructor(TYPE(STRING_NAME))((void *)&name);
    return result;
}

variant variant_get(const variant *value, const variant *key) {
    variant result = {0};
    godot.get(value, key, &result, &(GDExtensionBool){0});
    return result;
}

void variant_set(variant *value, const variant *key, variant taken) {
    godot.set(value, key, &taken, &(GDExtensionBool){0});
    variant_drop(taken);
}

void variant_append(variant *array, variant taken) {
    variant_drop(variant_call(array, "append", &taken));
    variant_drop(taken);
}

void report_error(const char *what, const char *problem) {
    char message[256];
    snprintf(message, sizeof message, "Tickbox: %.100s: %s", what, problem);
    GODOT(PrintError, "print_error")(message, what, __FILE__, __LINE__, true);
}
