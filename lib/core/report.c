#include "core/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/plain_locale.h"

typedef struct entry {
    struct entry *next;
    const char *name; /* NULL for a warning */
    const char *text; /* NULL for numbers */
    const double *values;
    int64_t rows, columns;
} entry;

struct rogsure_report {
    rgs_arena memory;
    entry *entries;
};

static bool is_named(const entry *item, const char *name)
{
    return item->name && name && strcmp(item->name, name) == 0;
}

static const entry *find(const rogsure_report *report, const char *name)
{
    const entry *item = report ? report->entries : NULL;
    while (item && !is_named(item, name))
        item = item->next;
    return item;
}

static void log_entry(const rogsure_config *config, const entry *item)
{
    if (!config || !config->log || item->rows * item->columns > 1)
        return;
    char line[RGS_MESSAGE_SIZE];
    if (item->text) {
        (void)snprintf(line, sizeof line, "%s: %s", item->name ? item->name : "warning",
                       item->text);
    } else {
        RGS_PLAIN_LOCALE();
        (void)snprintf(line, sizeof line, "%s: %g", item->name, item->values[0]);
    }
    config->log(config->log_user, line);
}

static rogsure_status add(rgs_context *context, entry fresh)
{
    if (context->muted)
        return ROGSURE_OK;
    RGS_SCRATCH(memory);
    rogsure_report *report =
        context->report ? context->report : RGS_ALLOC(&memory, rogsure_report, 1);
    if (fresh.text)
        fresh.text = RGS_CLONE(&memory, char, fresh.text, (int64_t)strlen(fresh.text) + 1);
    else
        fresh.values = RGS_CLONE(&memory, double, fresh.values, (fresh.rows) * (fresh.columns));
    entry *item = RGS_CLONE(&memory, entry, &fresh, 1);
    RGS_TRY(memory.status);
    rgs_arena_move(&report->memory, &memory);
    context->report = report;

    entry **place = &report->entries;
    while (*place && !is_named(*place, item->name))
        place = &(*place)->next;
    item->next = *place ? (*place)->next : NULL;
    *place = item;
    log_entry(context->config, item);
    return ROGSURE_OK;
}

rogsure_status rgs_report_text(rgs_context *context, const char *name, const char *text)
{
    return add(context, (entry){.name = name, .text = text});
}

rogsure_status rgs_report_choice(rgs_context *context, rgs_option option, int word)
{
    return rgs_report_text(context, rgs_option_name(option), rgs_option_word(option, word));
}

rogsure_status rgs_report_matrix(rgs_context *context, const char *name, const double *values,
                                 int64_t rows, int64_t columns)
{
    if (rows * columns == 0)
        return ROGSURE_OK;
    return add(context, (entry){.name = name, .values = values, .rows = rows, .columns = columns});
}

rogsure_status rgs_report_number(rgs_context *context, const char *name, double value)
{
    return rgs_report_matrix(context, name, &value, 1, 1);
}

rogsure_status rgs_warn(rgs_context *context, const char *format, ...)
{
    char text[RGS_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    { /* the log callback runs in the host's locale */
        RGS_PLAIN_LOCALE();
        (void)vsnprintf(text, sizeof text, format, arguments);
    }
    va_end(arguments);
    return add(context, (entry){.text = text});
}

rogsure_status rgs_report_convergence(rgs_context *context, const char *step, bool converged)
{
    if (!converged)
        RGS_TRY(rgs_warn(context, "%s did not converge within its iteration limit", step));
    if (converged && find(context->report, "converged"))
        return ROGSURE_OK;
    return rgs_report_number(context, "converged", converged);
}

void rgs_report_take(rgs_context *context, rogsure_report **report)
{
    if (!report)
        return;
    *report = context->report;
    context->report = NULL;
}

void rogsure_report_free(rogsure_report *report)
{
    if (report)
        rgs_arena_free(&report->memory);
}

static const entry *nth(const rogsure_report *report, bool warnings, int64_t index)
{
    for (const entry *item = report ? report->entries : NULL; item && index >= 0; item = item->next)
        if ((item->name == NULL) == warnings && index-- == 0)
            return item;
    return NULL;
}

const char *rogsure_report_name(const rogsure_report *report, int64_t index)
{
    const entry *item = nth(report, false, index);
    return item ? item->name : NULL;
}

const char *rogsure_report_warning(const rogsure_report *report, int64_t index)
{
    const entry *item = nth(report, true, index);
    return item ? item->text : NULL;
}

const char *rogsure_report_text(const rogsure_report *report, const char *name)
{
    const entry *item = find(report, name);
    return item ? item->text : NULL;
}

rogsure_status rogsure_report_matrix(const rogsure_report *report, const char *name,
                                     const double **values, int64_t *rows, int64_t *columns)
{
    RGS_REQUIRE_OUTPUT(values);
    RGS_REQUIRE(report);
    RGS_REQUIRE(name);
    RGS_REQUIRE(rows);
    RGS_REQUIRE(columns);
    const entry *item = find(report, name);
    if (!item || item->text)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the report has no numbers named '%.100s'", name);
    *values = item->values;
    *rows = item->rows;
    *columns = item->columns;
    return ROGSURE_OK;
}

rogsure_status rogsure_report_number(const rogsure_report *report, const char *name, double *value)
{
    RGS_REQUIRE(report);
    RGS_REQUIRE(name);
    RGS_REQUIRE(value);
    const entry *item = find(report, name);
    if (!item || item->rows * item->columns != 1)
        return RGS_FAIL(ROGSURE_ERROR_ARGUMENT, "the report has no single number named '%.100s'",
                        name);
    *value = item->values[0];
    return ROGSURE_OK;
}
