/* The page's frame, and its parts that are text. */
#include <math.h>
#include <stdlib.h>

#include "../output.h"
#include "figures.h"

static const char style[] =
    "*{box-sizing:border-box}"
    "body{margin:0 auto;padding:32px 20px;max-width:1120px;background:#f4f6f9;color:#162342;"
    "font:15px/1.45 Inter,system-ui,sans-serif;overflow-wrap:anywhere;print-color-adjust:exact}"
    "h1{margin:2px 0 18px;font-size:30px;letter-spacing:-.02em}"
    "h2{margin:0 0 12px;font-size:16px}"
    "header>p{margin:0;color:#3b6fd4;font-weight:600}"
    "section,.tiles div{background:#fff;border:1px solid #e0e5ec;border-radius:10px}"
    "section{margin:0 0 16px;padding:18px 20px;break-inside:avoid}"
    ".row{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(100%,400px),1fr));"
    "column-gap:16px}"
    ".tiles{display:flex;flex-wrap:wrap;gap:12px;margin:0 0 16px}"
    ".tiles div{flex:1 1 auto;padding:10px 18px}"
    ".tiles dd{font-size:22px;font-weight:600}"
    "dd{margin:0}dt,th,.note,figcaption{color:#5a667a;font-size:13px;font-weight:400}"
    ".note{margin:12px 0 0}"
    ".warnings{background:#fff7e6;border-color:#eec272}.warnings ul{margin:0;padding-left:20px}"
    ".choices{display:grid;grid-template-columns:repeat(auto-fill,minmax(150px,1fr));gap:10px;"
    "margin:0}"
    ".matrices{display:grid;grid-template-columns:repeat(auto-fit,minmax(230px,1fr));gap:20px}"
    "figure{margin:0;text-align:center}figcaption b{display:block;margin-top:6px;color:#162342}"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:6px 0 6px 16px;text-align:right;white-space:nowrap}"
    "td{border-top:1px solid #e0e5ec}"
    "tr>:first-child{padding-left:0;text-align:left;white-space:normal}"
    ".bar{width:25%}.bar div{height:8px;border-radius:4px;background:#3b6fd4}"
    "svg{display:block;width:100%;margin:auto;font-size:11px}text{fill:#5a667a}"
    ".hidden{position:absolute;width:0;height:0}.coarse{image-rendering:pixelated}"
    ".grid{fill:none;stroke:#e0e5ec}.kept{fill:#eef3fc}.cut{stroke:#162342;stroke-dasharray:4 3}"
    ".strong{fill:#162342;font-weight:600}.dots{fill-opacity:.7}"
    ".right rect{fill:#2757b5}.wrong rect{fill:#c42f49}"
    ".right text,.wrong text{fill:#162342}.dark text{fill:#fff}";

/* A counting sort. The caller frees the result. */
static int64_t *order_by_cluster(const result *found, int64_t samples)
{
    const int64_t k = found->clusters;
    int64_t *next = zeros((size_t)k + 1, sizeof *next);
    for (int64_t c = 0; c < k; c++)
        next[c + 1] = next[c] + found->sizes[c];
    int64_t *order = zeros((size_t)samples, sizeof *order);
    for (int64_t i = 0; i < samples; i++)
        order[next[found->labels[i] < 0 ? k : found->labels[i]]++] = i;
    free(next);
    return order;
}

static void put_header(const page *p)
{
    const result *found = p->found;
    const int64_t k = found->clusters, n = p->in->samples;
    put(p, PAGE_OPENING);
    put_text(p, without_folders(p->in->view[0].name), WHOLE_TEXT);
    put(p, "</title>\n<style>%s</style></head><body>\n<header><p>rogsure %s</p>", style,
        rogsure_version());
    put(p, "<h1>%" PRId64 " cluster%s in %" PRId64 " sample%s</h1></header>\n", k, plural(k), n,
        plural(n));
    put(p, "<dl class='tiles'><div><dt>Views</dt><dd>%" PRId64 "</dd></div>", p->in->views);
    const char *geometry = rogsure_report_text(found->report, "geometry");
    if (geometry)
        put(p, "<div><dt>Geometry</dt><dd>%s</dd></div>", geometry);
    const char *proposal = rogsure_report_text(found->report, "proposal");
    if (proposal)
        put(p, "<div><dt>Proposal</dt><dd>%s</dd></div>", proposal);
    put(p, "<div><dt>Unlabelled</dt><dd>%" PRId64 "</dd></div>", found->sizes[k]);
    for (int m = 0; p->in->truth && m < SCORE_COUNT; m++)
        put(p, "<div><dt>%s</dt><dd>%.4f</dd></div>", found->scores[m].title,
            found->scores[m].value);
    put(p, "</dl>\n");
}

static void put_warnings(const page *p)
{
    if (!rogsure_report_warning(p->found->report, 0))
        return;
    put(p, "<section class='warnings'><h2>Warnings</h2><ul>");
    const char *warning;
    for (int64_t i = 0; (warning = rogsure_report_warning(p->found->report, i)); i++) {
        put(p, "<li>");
        put_text(p, warning, WHOLE_TEXT);
        put(p, "</li>\n");
    }
    put(p, "</ul></section>\n");
}

static void put_views(const page *p)
{
    const double *weights = entry_named(p->found->report, "view_weights").values;
    const double *gross = entry_named(p->found->report, "gross_share").values;
    double largest = 0;
    for (int64_t t = 0; t < p->in->views; t++)
        largest = fmax(largest, weights[t]);
    open_card(p, "Views");
    put(p, "<table><tr><th>Name</th><th>Features</th><th>Gross errors</th><th>Weight</th>"
           "<th></th></tr>\n");
    for (int64_t t = 0; t < p->in->views; t++) {
        put(p, "<tr><td>");
        put_text(p, without_folders(p->in->view[t].name), WHOLE_TEXT);
        put(p,
            "</td><td>%" PRId64 "</td><td>%.1f%%</td><td>%.3g</td>"
            "<td class='bar'><div style='width:%.0f%%'></div></td></tr>\n",
            p->in->view[t].columns, 100 * gross[t], weights[t],
            largest > 0 ? 100 * weights[t] / largest : 0);
    }
    put(p, "</table>");
    close_card(p, "A view of weight 0 was switched off. Gross errors are the entries that the fit "
                  "set aside.");
}

static void put_choices(const page *p)
{
    open_card(p, "What the fit chose and measured");
    put(p, "<dl class='choices'>");
    entry item;
    for (int64_t i = 0; entry_at(p->found->report, i, &item); i++)
        if (item.text)
            put(p, "<div><dt>%s</dt><dd>%s</dd></div>\n", item.name, item.text);
        else if (item.rows * item.columns == 1)
            put(p, "<div><dt>%s</dt><dd>%g</dd></div>\n", item.name, item.values[0]);
    put(p, "</dl>");
    close_card(p, "<code>--json</code> prints these, and the lists and matrices too.");
}

static void put_body(const page *p)
{
    put_warnings(p);
    if (p->graph)
        draw_matrices(p);
    put(p, "<div class='row'>");
    if (p->graph)
        draw_spectrum(p);
    draw_sizes(p);
    if (p->graph)
        draw_edge_map(p);
    draw_components(p);
    put(p, "</div>\n");
    if (p->in->truth)
        draw_confusion(p);
    put_views(p);
    put_choices(p);
}

void page_write(const char *path, const input *in, const rogsure_model *model, const result *found)
{
    /* Drawn in memory first: a figure that fails ends the process, and must leave no file. */
    char *text;
    size_t size;
    page p = {.out = open_memstream(&text, &size), .in = in, .model = model, .found = found};
    if (!p.out)
        fail("out of memory");
    p.order = order_by_cluster(found, in->samples);
    if (rogsure_model_affinity(model, &p.graph) != ROGSURE_OK)
        p.graph = NULL;
    put_header(&p);
    put_body(&p);
    put(&p, "</body></html>\n");
    if (ferror(p.out) || fclose(p.out) != 0)
        fail("out of memory");
    FILE *stream = output_open(path);
    (void)fwrite(text, 1, size, stream);
    output_close(stream, path);
    free(text);
    free(p.order);
}
