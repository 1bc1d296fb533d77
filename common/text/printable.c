// Validates UTF-8, and replaces control characters.
#include "text/printable.h"

#include <stdint.h>
#include <string.h>

// The SDK links no library that can do this.
bool tbx_is_utf8(const char *text, size_t size) {
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < size;) {
        uint32_t code = (unsigned char)text[at++];
        if (code < 0x80) continue;
        size_t more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
        if (code < 0xc0 || code >= 0xf8 || more > size - at) return false;
        code &= 0x3fU >> more;
        for (size_t end = at + more; at < end; at++) {
            if ((text[at] & 0xc0) != 0x80) return false;
            code = code << 6 | (text[at] & 0x3f);
        }
        if (code < lowest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
    }
    return true;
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
