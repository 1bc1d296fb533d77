// Godot's Variant, by value, over the C interface of GDExtension. Whoever gets one must drop it or pass it
// on.
#ifndef TBX_GODOT_VARIANT_H
#define TBX_GODOT_VARIANT_H

#include <gdextension_interface.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Large enough for a Godot with double precision. Zeroed, it is null.
typedef struct {
    uint64_t opaque[5];
} variant;

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

extern GDExtensionInterfaceGetProcAddress godot_function;
#define GODOT(Type, name) ((GDExtensionInterface##Type)(void (*)(void))godot_function(name))

void variant_start(GDExtensionInterfaceGetProcAddress get_function);

variant variant_of_flag(bool flag);
variant variant_of_whole(int64_t whole);
variant variant_of_number(double number);
variant variant_of_text(const char *text); // null for NULL
variant variant_of_utf8(const char *bytes, size_t size);
variant variant_empty(GDExtensionVariantType type);
variant variant_converted(GDExtensionVariantType type, variant taken);
void variant_drop(variant taken);

GDExtensionVariantType variant_type(const variant *value);
bool variant_flag(const variant *value);
int64_t variant_whole(const variant *value);
double variant_number(const variant *value);
char *variant_text(const variant *value,
                   size_t *size); // as UTF-8, which the caller frees; `size` may be NULL

// For arrays and dictionaries.
variant variant_call(const variant *value, const char *method, const variant *argument); // which may be NULL
variant variant_get(const variant *value, const variant *key);
void variant_set(variant *value, const variant *key, variant taken);
void variant_append(variant *array, variant taken);

// Shows in Godot's debugger.
void report_error(const char *what, const char *problem);

#endif
