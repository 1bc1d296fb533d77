// The GDExtension's entry point, which registers TickboxConnection.
#include "connection.h"

#include <stdlib.h>

enum { USAGE_DEFAULT = 6, USAGE_NIL_IS_VARIANT = 1 << 17 }; // of Godot's PropertyUsageFlags

static GDExtensionClassLibraryPtr library;
static void *class_name, *parent_name; // StringNames
static GDExtensionInterfaceVariantNewCopy copy_variant;

static void *name_of(const char *text) {
    void *name;
    GODOT(StringNameNewWithLatin1Chars, "string_name_new_with_latin1_chars")((void *)&name, text, true);
    return name;
}

static GDExtensionObjectPtr create(void *context, GDExtensionBool notifies) {
    (void)context, (void)notifies;
    connection *self = calloc(1, sizeof *self);
    if (!self) abort();
    GDExtensionObjectPtr object =
        GODOT(ClassdbConstructObject2, "classdb_construct_object2")((void *)&parent_name);
    GODOT(ObjectSetInstance, "object_set_instance")(object, (void *)&class_name, self);
    return object;
}

static void destroy(void *context, GDExtensionClassInstancePtr self) {
    (void)context;
    connection_call(self, &CLOSE, NULL);
    free(self);
}

static int32_t count_parameters(const method *of) {
    int32_t count = 0;
    while (of->parameters[count].name) count++;
    return count;
}

static void call(void *called, GDExtensionClassInstancePtr self, const GDExtensionConstVariantPtr *arguments,
                 GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error) {
    int32_t expected = count_parameters(called);
    if (count != expected) {
        error->error = count < expected ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                        : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = expected;
        return;
    }
    variant made = connection_call(self, called, (const variant *const *)arguments);
    copy_variant(result, &made);
    variant_drop(made);
}

static GDExtensionPropertyInfo describe(c_type type, void **name) {
    static void *empty; // as a String, and as a StringName
    uint32_t usage = USAGE_DEFAULT | (godot_type_of(type) == TYPE(NIL) ? USAGE_NIL_IS_VARIANT : 0);
    return (GDExtensionPropertyInfo){godot_type_of(type), (void *)name, (void *)&empty, 0,
                                     (void *)&empty,      usage};
}

// A vararg method is always called with Variants, so that one function can serve them all.
static void register_method(const method *added) {
    void *name = name_of(added->name), *names[MAX_PARAMETERS];
    GDExtensionPropertyInfo result = describe(added->result, &name), parameters[MAX_PARAMETERS];
    int32_t count = count_parameters(added);
    for (int32_t index = 0; index < count; index++) {
        names[index] = name_of(added->parameters[index].name);
        parameters[index] = describe(added->parameters[index].type, &names[index]);
    }
    GDExtensionClassMethodInfo info = {
        .name = (void *)&name,
        .method_userdata = (void *)added,
        .call_func = call,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
        .has_return_value = added->result != C_VOID,
        .return_value_info = &result,
        .argument_count = (uint32_t)count,
        .arguments_info = parameters,
        .arguments_metadata = (GDExtensionClassMethodArgumentMetadata[MAX_PARAMETERS]){0},
    };
    GODOT(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method")
    (library, (void *)&class_name, &info);
}

static void start(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    class_name = name_of("TickboxConnection");
    parent_name = name_of("RefCounted");
    GDExtensionClassCreationInfo4 info = {
        .is_exposed = true, .create_instance_func = create, .free_instance_func = destroy};
    GODOT(ClassdbRegisterExtensionClass4, "classdb_register_extension_class4")
    (library, (void *)&class_name, (void *)&parent_name, &info);
    register_method(&OPEN);
    register_method(&CLOSE);
    for (const method *each = METHODS; each->name; each++) register_method(each);
}

static void stop(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    GODOT(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class")
    (library, (void *)&class_name);
}

#ifdef _WIN32
__declspec(dllexport)
#endif
    TBX_API GDExtensionBool
    tickbox_godot_start(GDExtensionInterfaceGetProcAddress get_function, GDExtensionClassLibraryPtr own,
                        GDExtensionInitialization *initialization);

GDExtensionBool tickbox_godot_start(GDExtensionInterfaceGetProcAddress get_function,
                                    GDExtensionClassLibraryPtr own,
                                    GDExtensionInitialization *initialization) {
    variant_start(get_function);
    library = own;
    copy_variant = GODOT(VariantNewCopy, "variant_new_copy");
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, start, stop};
    return true;
}
