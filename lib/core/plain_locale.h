/* Numbers in text have a decimal point, whatever the host's locale. */
#ifndef RGS_CORE_PLAIN_LOCALE_H
#define RGS_CORE_PLAIN_LOCALE_H

#include <locale.h>

/* Until the scope ends, this thread has the C locale. Run no callback in it. */
#define RGS_PLAIN_LOCALE()                                                                \
    __attribute__((cleanup(rgs_restore_locale), unused)) const locale_t rgs_host_locale = \
        rgs_suspend_locale()

/* glibc and musl keep one C locale and allocate nothing. Elsewhere a failure gives 0, and leaves
 * the host's locale in place. */
static inline locale_t rgs_suspend_locale(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void rgs_restore_locale(const locale_t *host)
{
    if (*host)
        freelocale(uselocale(*host));
}

#endif
