#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "figures.h"

void put(const page *p, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    (void)vfprintf(p->out, pattern, values);
    va_end(values);
}

void put_text(const page *p, const char *text, int limit)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const bool starts_character = (*c & 0xc0) != 0x80;
        if (starts_character && limit-- == 0) {
            put(p, "&hellip;");
            return;
        }
        if (*c < ' ')
            put(p, "&#xfffd;");
        else
            put(p, strchr("<>&\"'", *c) ? "&#%d;" : "%c", *c);
    }
}

void open_card(const page *p, const char *title)
{
    put(p, "<section><h2>%s</h2>\n", title);
}

void close_card(const page *p, const char *caption, ...)
{
    put(p, "<p class='note'>");
    va_list values;
    va_start(values, caption);
    (void)vfprintf(p->out, caption, values);
    va_end(values);
    put(p, "</p></section>\n");
}

void open_svg(const page *p, double width, double height, const char *title)
{
    put(p, "<svg viewBox='0 0 %g %g' style='max-width:%gpx' role='img' aria-label='%s'>\n", width,
        height, 1.25 * width, title);
}

void put_number(const page *p, double x, double y, const char *anchor, double value)
{
    put(p, "<text x='%.1f' y='%.1f' text-anchor='%s'>%.10g</text>\n", x, y, anchor, value);
}

unsigned cluster_colour(int64_t cluster)
{
    static const unsigned colours[] = {0x3b6fd4, 0xee8a1d, 0x1fa187, 0xd8465f, 0x8a5cd0, 0x8db02c,
                                       0x35b4dc, 0xe06fb8, 0x9a6238, 0xdfbd1c, 0x23458c, 0x1d6b3c};
    return cluster < 0 ? 0x9aa3b0 : colours[(size_t)cluster % (sizeof colours / sizeof *colours)];
}

double round_step(double range, double parts)
{
    const double least = range / parts, power = pow(10, floor(log10(least)));
    const double ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}
