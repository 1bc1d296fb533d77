#include "text/names.h"

#include <stdint.h>
#include <string.h>

// Unicode's spaces and default-ignorable characters, and the empty Braille cell.
static const uint32_t BLANKS[][2] = {
    {0x20, 0x20},       {0xa0, 0xa0},       {0xad, 0xad},     {0x34f, 0x34f},   {0x61c, 0x61c},
    {0x115f, 0x1160},   {0x1680, 0x1680},   {0x17b4, 0x17b5}, {0x180b, 0x180f}, {0x2000, 0x200f},
    {0x2028, 0x202f},   {0x205f, 0x206f},   {0x2800, 0x2800}, {0x3000, 0x3000}, {0x3164, 0x3164},
    {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},   {0xffa0, 0xffa0}, {0xfff0, 0xfffb}, {0x1bca0, 0x1bca3},
    {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff},
};

static bool is_blank(uint32_t code) {
    for (size_t index = 0; index < sizeof BLANKS / sizeof *BLANKS; index++)
        if (code >= BLANKS[index][0] && code <= BLANKS[index][1]) return true;
    return false;
}

// Line and paragraph separators, embeddings, overrides and isolates.
static bool changes_layout(uint32_t code) {
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

bool tbx_clean_name(char *name) {
    bool is_visible = false;
    for (unsigned char *at = (unsigned char *)name; *at;) {
        size_t size = *at < 0x80 ? 1 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
        uint32_t code = size == 1 ? *at : *at & 0x7fU >> size;
        for (size_t index = 1; index < size; index++) code = code << 6 | (at[index] & 0x3f);
        is_visible |= !is_blank(code);
        if (changes_layout(code))
            memmove(at, at + size, strlen((char *)at + size) + 1);
        else
            at += size;
    }
    return is_visible;
}
