// A thread's own locale, on Windows and elsewhere.
#include "c_locale.h"

#include "base/memory.h"

#include <locale.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#ifdef _WIN32

struct tbx_c_locale {
    char *outer; // NULL if the thread was in the C locale already
    int outer_mode;
};

tbx_c_locale *tbx_c_locale_new(void) {
    return tbx_alloc(1, sizeof(tbx_c_locale));
}

void tbx_c_locale_free(tbx_c_locale *locale) {
    free(locale);
}

void tbx_c_locale_enter(tbx_c_locale *locale) {
    const char *name = setlocale(LC_ALL, NULL);
    locale->outer = strcmp(name, "C") == 0 ? NULL : tbx_clone_text(name);
    if (!locale->outer) return;
    locale->outer_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
}

void tbx_c_locale_leave(tbx_c_locale *locale) {
    if (!locale->outer) return;
    setlocale(LC_ALL, locale->outer);
    _configthreadlocale(locale->outer_mode);
    free(locale->outer);
}

#else

struct tbx_c_locale {
    locale_t inner, outer;
};

tbx_c_locale *tbx_c_locale_new(void) {
    tbx_c_locale *locale = tbx_alloc(1, sizeof *locale);
    locale->inner = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale->inner) abort(); // out of memory
    return locale;
}

void tbx_c_locale_free(tbx_c_locale *locale) {
    freelocale(locale->inner);
    free(locale);
}

void tbx_c_locale_enter(tbx_c_locale *locale) {
    locale->outer = uselocale(locale->inner);
}

void tbx_c_locale_leave(tbx_c_locale *locale) {
    uselocale(locale->outer);
}

#endif
