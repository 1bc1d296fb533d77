#include "host/admin/any_case.h"

#include <locale.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

bool tbx_contains_in_any_case(const char *text, const char *part) {
    enum { MAX_CHARACTERS = 255 };
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0), before = uselocale(utf8);
    wchar_t lowered[2][MAX_CHARACTERS + 1] = {0};
    bool is_text = mbstowcs(lowered[0], text, MAX_CHARACTERS) != (size_t)-1 &&
                   mbstowcs(lowered[1], part, MAX_CHARACTERS) != (size_t)-1;
    for (size_t which = 0; which < 2; which++)
        for (wchar_t *letter = lowered[which]; *letter; letter++)
            *letter = (wchar_t)towlower((wint_t)*letter);
    uselocale(before);
    if (utf8) freelocale(utf8);
    return is_text && wcsstr(lowered[0], lowered[1]);
}
