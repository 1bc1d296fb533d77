// Puts a thread in the C locale while Lua runs, since Lua reads numbers and compares strings by the locale.
#ifndef TBX_SANDBOX_C_LOCALE_H
#define TBX_SANDBOX_C_LOCALE_H

typedef struct tbx_c_locale tbx_c_locale;

tbx_c_locale *tbx_c_locale_new(void);
void tbx_c_locale_free(tbx_c_locale *locale);

void tbx_c_locale_enter(tbx_c_locale *locale);
void tbx_c_locale_leave(tbx_c_locale *locale); // back to the locale that the thread had

#endif
