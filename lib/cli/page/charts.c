/* The two charts with axes: cluster sizes and the spectrum. */
#include <math.h>

#include "figures.h"

enum { WIDTH = 480, HEIGHT = 220, LEFT = 52, RIGHT = 472, TOP = 18, BOTTOM = 196 };

/* `count` slots side by side, and values from `low` to `high`. */
typedef struct chart {
    int64_t count;
    double low, high;
} chart;

static double x_of(const chart *c, double slot)
{
    return LEFT + (slot + 0.5) * (RIGHT - LEFT) / (double)c->count;
}

static double y_of(const chart *c, double value)
{
    return BOTTOM - (value - c->low) / (c->high - c->low) * (BOTTOM - TOP);
}

/* Widens the range to multiples of `step`, and rules a line at each. */
static void draw_grid(const page *p, chart *c, double step)
{
    const int64_t first = (int64_t)floor(c->low / step), last = (int64_t)ceil(c->high / step);
    c->low = (double)first * step;
    c->high = (double)last * step;
    for (int64_t line = first; line <= last; line++) {
        const double value = (double)line * step, y = y_of(c, value);
        put(p, "<path class='grid' d='M%d %.1fH%d'/>", LEFT, y, RIGHT);
        put_number(p, LEFT - 8, y + 4, "end", value);
    }
}

/* Numbers the first `count` slots from `first` on, as densely as is legible. */
static void number_slots(const page *p, const chart *c, int64_t first, int64_t count)
{
    const int64_t step = (int64_t)fmax(1, round_step((double)c->count, c->count > 99 ? 10 : 20));
    for (int64_t slot = 0; slot < count; slot++)
        if ((first + slot) % step == 0)
            put_number(p, x_of(c, (double)slot), BOTTOM + 17, "middle", (double)(first + slot));
}

void draw_sizes(const page *p)
{
    const int64_t k = p->found->clusters, *sizes = p->found->sizes;
    chart c = {.count = k + (sizes[k] > 0)};
    for (int64_t slot = 0; slot < c.count; slot++)
        c.high = fmax(c.high, (double)sizes[slot]);
    open_card(p, "Cluster sizes");
    open_svg(p, WIDTH, HEIGHT, "The number of samples in each cluster");
    draw_grid(p, &c, fmax(1, round_step(c.high, 5)));
    number_slots(p, &c, 0, k);
    const double width = fmin(64, 0.76 * (RIGHT - LEFT) / (double)c.count);
    for (int64_t slot = 0; slot < c.count; slot++) {
        const int64_t cluster = slot < k ? slot : -1;
        const double x = x_of(&c, (double)slot);
        const double y = fmin(y_of(&c, (double)sizes[slot]), BOTTOM - (sizes[slot] > 0));
        put(p,
            "<rect x='%.2f' y='%.1f' width='%.3g' height='%.1f' rx='1.5' fill='" COLOUR "'>"
            "<title>Label %" PRId64 ": %" PRId64 "</title></rect>\n",
            x - width / 2, y, width, BOTTOM - y, cluster_colour(cluster), cluster, sizes[slot]);
        if (cluster < 0 && c.count <= 20)
            put_number(p, x, BOTTOM + 17, "middle", -1);
        if (c.count <= 12)
            put_number(p, x, y - 5, "middle", (double)sizes[slot]);
    }
    put(p, "</svg>");
    close_card(p, "Samples per cluster%s. A tiny cluster is often a group of outliers.",
               sizes[k] > 0 ? "; the grey bar has those in none (label -1)" : "");
}

void draw_spectrum(const page *p)
{
    const entry spectrum = entry_named(p->found->report, "eigenvalues");
    const int64_t k = p->found->clusters, count = spectrum.rows * spectrum.columns;
    chart c = {.count = count > k ? count : k + 1, .low = 0.99, .high = 1};
    for (int64_t i = 0; i < count; i++)
        c.low = fmin(c.low, spectrum.values[i]);
    open_card(p, "Spectrum");
    open_svg(p, WIDTH, HEIGHT, "The largest eigenvalues of the graph");
    const double cut = x_of(&c, (double)k - 0.5);
    put(p, "<path class='kept' d='M%d %dH%.1fV%dH%dz'/>", LEFT, TOP, cut, BOTTOM, LEFT);
    draw_grid(p, &c, round_step(c.high - c.low, 5));
    number_slots(p, &c, 1, c.count);
    put(p,
        "<path class='cut' d='M%.1f %dV%d'/>"
        "<text class='strong' x='%.1f' y='%d' text-anchor='end'>k = %" PRId64 "</text>\n",
        cut, TOP - 4, BOTTOM, cut + 6, TOP - 8, k);
    for (int64_t i = 0; i < count; i++)
        put(p,
            "<circle cx='%.1f' cy='%.1f' r='%d' fill='" COLOUR "'><title>%.5f</title></circle>\n",
            x_of(&c, (double)i), y_of(&c, spectrum.values[i]), c.count > 40 ? 2 : 4,
            cluster_colour(i < k ? 0 : -1), spectrum.values[i]);
    put(p, "</svg>");
    close_card(p, "The graph's largest eigenvalues. With k clear groups, the first k are near 1 "
                  "and the next one drops.");
}
