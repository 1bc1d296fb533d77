// Validates UTF-8, and replaces control characters.
#include "text/printable.h"

#include <jansson.h>
#include <string.h>

bool tbx_is_utf8(const char *text, size_t size) {
    json_t *checked = json_stringn(size ? text : "", size);
    bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

bool tbx_is_printable(const char *text, size_t size) {
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t index = 0; index < size; index++) {
        bool upper_control = index > 0 && bytes[index - 1] == 0xc2 && bytes[index] < 0xa0;
        if (bytes[index] < 0x20 || bytes[index] == 0x7f || upper_control) return false;
    }
    return tbx_is_utf8(text, size);
}

void tbx_make_printable(char *text) {
    size_t size = strlen(text);
    bool is_utf8 = tbx_is_utf8(text, size);
    for (unsigned char *byte = (unsigned char *)text; *byte; byte++) {
        if (*byte == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) byte[0] = byte[1] = '?';
        if (*byte < 0x20 || *byte == 0x7f || (*byte > 0x7f && !is_utf8)) *byte = *byte == '\t' ? ' ' : '?';
    }
}
