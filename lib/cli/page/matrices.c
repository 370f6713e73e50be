/* Pictures of the fused graph and of each view's W, with the samples ordered by cluster. */
#include <math.h>
#include <png.h>
#include <stdlib.h>

#include "figures.h"

enum { MAX_PIXELS = 240, SHADES = 32, SIDE = 300, MARGIN = 9 };

/* A pixel sums a square of `span` x `span` entries, so a picture's size does not grow with n. */
typedef struct raster {
    int64_t span, side;
    int64_t *pixel; /* per sample: its row and column */
} raster;

/* Adds up the magnitudes per pixel. Returns their share within clusters, NaN if all are 0. */
static double accumulate(const page *p, const raster *r, const rogsure_sparse *w, double *sums)
{
    const int64_t *offsets;
    const int32_t *indices, *labels = p->found->labels;
    const double *values;
    check(rogsure_sparse_arrays(w, &offsets, &indices, &values));
    double within = 0, total = 0;
    for (int64_t i = 0; i < p->in->samples; i++)
        for (int64_t e = offsets[i]; e < offsets[i + 1]; e++) {
            const double weight = fabs(values[e]);
            sums[r->pixel[i] * r->side + r->pixel[indices[e]]] += weight;
            within += labels[i] == labels[indices[e]] ? weight : 0;
            total += weight;
        }
    return within / total;
}

/* Full ink is the sum in the pixel where a typical unit of weight lies. Unlike the maximum, that
 * ignores a few huge entries, and unlike the median, a haze of tiny ones. */
static void shade(const double *sums, int64_t count, png_byte *shades)
{
    double total = 0, log_typical = 0;
    for (int64_t i = 0; i < count; i++)
        if (sums[i] > 0) {
            total += sums[i];
            log_typical += sums[i] * log(sums[i]);
        }
    const double typical = total > 0 ? exp(log_typical / total) : 1;
    for (int64_t i = 0; i < count; i++)
        shades[i] = (png_byte)lround((SHADES - 1) * fmin(1, 0.75 * pow(sums[i] / typical, 0.7)));
}

static void put_base64(const page *p, const png_byte *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t j = i; j < i + 3; j++)
            group = group << 8 | (j < size ? bytes[j] : 0);
        for (size_t j = 0; j < 4; j++)
            put(p, "%c", i + j <= size ? digits[group >> (18 - 6 * j) & 63] : '=');
    }
}

/* The shades are opacities of one ink, so that the clusters' tints show through. */
static void put_png(const page *p, const png_byte *shades, int64_t side)
{
    png_byte colours[SHADES][4];
    for (int s = 0; s < SHADES; s++) {
        colours[s][0] = 0x16;
        colours[s][1] = 0x23;
        colours[s][2] = 0x42;
        colours[s][3] = (png_byte)(255 * s / (SHADES - 1));
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)side,
                       .height = (png_uint_32)side,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = SHADES};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    png_byte *bytes = resize(NULL, size, 1);
    if (!png_image_write_to_memory(&image, bytes, &size, 0, shades, 0, colours))
        fail("cannot draw a matrix: %s", image.message);
    put(p, "data:image/png;base64,");
    put_base64(p, bytes, size);
    free(bytes);
}

/* Each cluster's square on the diagonal, and its stretch of the two margins. */
static void define_blocks(const page *p)
{
    put(p, "<svg class='hidden'><g id='blocks'>");
    double start = 0;
    for (int64_t c = 0; c <= p->found->clusters; c++) {
        const double size = (double)p->found->sizes[c] * SIDE / (double)p->in->samples;
        put(p,
            "<g fill='" COLOUR "'><path d='M%.2f -%dh%.2fv5h-%.2fzM-%d %.2fv%.2fh5v-%.2fz'/>"
            "<path opacity='.16' d='M%.2f %.2fh%.2fv%.2fh-%.2fz'/></g>\n",
            cluster_colour(c < p->found->clusters ? c : -1), start, MARGIN, size, size, MARGIN,
            start, size, size, start, start, size, size, size);
        start += size;
    }
    put(p, "<path class='grid' d='M0 0H%dV%dH0z'/></g></svg>\n", SIDE, SIDE);
}

static void draw_matrix(const page *p, const raster *r, const rogsure_sparse *w, const char *name)
{
    const size_t count = (size_t)(r->side * r->side);
    double *sums = zeros(count, sizeof *sums);
    png_byte *shades = zeros(count, sizeof *shades);
    const double within = accumulate(p, r, w, sums);
    shade(sums, (int64_t)count, shades);
    const double size = (double)(r->side * r->span) * SIDE / (double)p->in->samples;
    put(p, "<figure>");
    open_svg(p, MARGIN + SIDE + 1, MARGIN + SIDE + 1, "A matrix of samples by samples");
    put(p,
        "<g transform='translate(%d %d)'><use href='#blocks'/>"
        "<image width='%.2f' height='%.2f' %s href='",
        MARGIN, MARGIN, size, size, r->side <= MAX_PIXELS / 2 ? "class='coarse'" : "");
    put_png(p, shades, r->side);
    put(p, "'/></g></svg><figcaption><b>");
    put_text(p, name, WHOLE_TEXT);
    if (isnan(within))
        put(p, "</b>no weight");
    else
        put(p, "</b>%.1f%% of the weight within clusters", 100 * within);
    put(p, "</figcaption></figure>\n");
    free(shades);
    free(sums);
}

void draw_matrices(const page *p)
{
    const int64_t n = p->in->samples, span = (n + MAX_PIXELS - 1) / MAX_PIXELS;
    const raster r = {span, (n + span - 1) / span, zeros((size_t)n, sizeof *r.pixel)};
    for (int64_t place = 0; place < n; place++)
        r.pixel[p->order[place]] = place / span;
    open_card(p, "Which samples explain which");
    define_blocks(p);
    put(p, "<div class='matrices'>");
    draw_matrix(p, &r, p->graph, "Fused graph");
    for (int64_t t = 0; t < p->in->views; t++) {
        const rogsure_sparse *w;
        check(rogsure_model_coefficients(p->model, t, &w));
        char *name = format_text("W of %s", without_folders(p->in->view[t].name));
        draw_matrix(p, &r, w, name);
        free(name);
    }
    put(p, "</div>");
    close_card(p,
               "Rows and columns are samples, ordered by cluster%s. In a good fit the ink stays in "
               "the blocks on the diagonal; ink outside shows which clusters mix.",
               span > 1 ? ", several to a pixel" : "");
    free(r.pixel);
}
