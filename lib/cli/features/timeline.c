#include "timeline.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SECONDS_PER_DAY 86400.0
#define TOLERATED_JITTER 0.25 /* of a step */
#define BRIDGED_SHARE 0.01    /* of the log: a gap up to this, or to BRIDGED_STEPS, is filled */
enum { BRIDGED_STEPS = 5, TELLING_RISES = 4, RISES_PER_FALL = 20 };

/* The best of a log's columns is its clock. */
typedef enum rank { NO_CLOCK, CALENDAR, DOUBTFUL, COUNTER, TIME } rank;

double timeline_time_of_day(const char *text)
{
    const char *c = strchr(text, ':');
    if (!c || c == text || !isdigit((unsigned char)c[-1]))
        return NAN;
    while (c > text && isdigit((unsigned char)c[-1]))
        c--;
    double seconds = 0, unit = 1;
    for (int field = 0; field < 3; field++, c++) {
        char *end;
        seconds = 60 * seconds + (double)strtoul(c, &end, 10);
        if (*(c = end) != ':' || field == 2)
            break;
    }
    if (*c && strchr(".,:", *c))
        while (isdigit((unsigned char)*++c))
            seconds += (*c - '0') * (unit /= 10);
    return seconds;
}

static bool starts_with_one_of(const char *name, const char *const *words)
{
    size_t length = 0;
    while (isalpha((unsigned char)name[length]))
        length++;
    while (*words && (strlen(*words) != length || strncasecmp(name, *words, length) != 0))
        words++;
    return *words != NULL;
}

static rank rank_by_name(const char *name)
{
    static const char *const times[] = {"ts",      "ms",    "us",    "sec",    "secs",   "second",
                                        "seconds", "msec",  "usec",  "millis", "micros", "elapsed",
                                        "epoch",   "clock", "ticks", "utc",    NULL};
    static const char *const calendar[] = {"date",   "year", "month", "day",     "hour",
                                           "minute", "nsec", "nsecs", "nanosec", NULL};
    if (strcasestr(name, "time") || strcasestr(name, "stamp") || starts_with_one_of(name, times))
        return TIME;
    return starts_with_one_of(name, calendar) ? CALENDAR : NO_CLOCK;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The steps up a column, which `rise` gets in ascending order. */
static int64_t list_rises(const timeline *log, int64_t column, double *rise)
{
    int64_t rises = 0;
    for (int64_t i = 1; i < log->length; i++) {
        const double *value = log->values + i * log->columns + column;
        if (*value > value[-log->columns])
            rise[rises++] = *value - value[-log->columns];
    }
    qsort(rise, (size_t)rises, sizeof *rise, compare);
    return rises;
}

/* A clock hardly ever falls, and the middle half of its steps are alike. */
static rank rank_by_values(const timeline *log, int64_t column, double *rise)
{
    int64_t falls = 0;
    for (int64_t i = 1; i < log->length; i++)
        falls +=
            log->values[i * log->columns + column] < log->values[(i - 1) * log->columns + column];
    if (RISES_PER_FALL * (falls - 1) > log->length)
        return NO_CLOCK;
    const int64_t rises = list_rises(log, column, rise);
    if (rises < TELLING_RISES || RISES_PER_FALL * falls > rises)
        return NO_CLOCK;
    const double low = rise[rises / 4], high = rise[rises - 1 - rises / 4];
    if (low == 1 && high == 1)
        return COUNTER;
    const bool is_t = starts_with_one_of(log->names[column], (const char *const[]){"t", NULL});
    return is_t || high <= 2 * low ? TIME : DOUBTFUL;
}

/* Without a telling name, only columns before the axes and the last one are suspected. */
static rank find_clocks(timeline *log, double *scratch)
{
    const bool is_open = log->clock == TIMELINE_FIND_CLOCK;
    rank best = NO_CLOCK;
    for (int64_t j = 0; j < log->columns; j++) {
        if (log->uses[j] == COLUMN_TEXT || log->uses[j] == COLUMN_DROPPED)
            continue;
        rank own = j == log->clock || log->uses[j] == COLUMN_TIME_OF_DAY
                       ? TIME
                       : rank_by_name(log->names[j]);
        const bool is_at_edge = log->axes == 0 || j == log->columns - 1;
        if (own == NO_CLOCK && is_at_edge && (is_open || log->clock >= 0))
            own = rank_by_values(log, j, scratch);
        if (own == DOUBTFUL && (best > DOUBTFUL || !is_open))
            own = NO_CLOCK;
        if (own != NO_CLOCK && log->uses[j] == COLUMN_AXIS)
            log->uses[j] = COLUMN_CLOCK;
        log->axes += own == NO_CLOCK;
        if (is_open && own > best && own > CALENDAR) {
            best = own;
            log->clock = j;
        }
    }
    log->clock = log->clock == TIMELINE_FIND_CLOCK ? TIMELINE_NO_CLOCK : log->clock;
    return best;
}

static const char *blame(timeline *log, int64_t row, int64_t column, const char *complaint)
{
    log->fault_row = row;
    log->fault_column = column;
    return complaint;
}

/* Fills `time` from 0, and refuses steps back and long gaps. */
static const char *read_clock(timeline *log, double *time)
{
    const int64_t n = log->length, rises = list_rises(log, log->clock, time);
    const double usual_step = rises > 0 ? time[(rises - 1) / 2] : 0;
    const double *stamp = log->values + log->clock;
    const bool wraps_at_midnight = log->uses[log->clock] == COLUMN_TIME_OF_DAY;
    double days = 0;
    time[0] = 0;
    for (int64_t i = 1; i < n; i++) {
        time[i] = stamp[i * log->columns] - stamp[0] + days * SECONDS_PER_DAY;
        if (wraps_at_midnight && time[i] < time[i - 1] - SECONDS_PER_DAY / 2) {
            time[i] += SECONDS_PER_DAY;
            days++;
        }
        if (!(time[i] >= time[i - 1]) || isinf(time[i]))
            return blame(log, i, log->clock, "is earlier than the time before it");
    }
    const double steps = fmax(BRIDGED_STEPS, BRIDGED_SHARE * (double)n);
    const double sample_step = usual_step * (double)(rises + 1) / (double)n; /* stamps may repeat */
    for (int64_t i = 1; i < n; i++)
        if (time[i] - time[i - 1] - usual_step > (steps + TOLERATED_JITTER) * sample_step)
            return blame(log, i, log->clock, "comes after a gap in time that is too long to fill");
    return NULL;
}

static int64_t end_of_run(const double *time, int64_t length, int64_t start)
{
    int64_t end = start + 1;
    while (end < length && time[end] == time[start])
        end++;
    return end;
}

/* A clock coarser than the sampling repeats itself. Its samples are spread up to the next stamp,
 * and those of the incomplete runs at either end go at their neighbours' pace. */
static void spread_repeats(double *time, int64_t length)
{
    const int64_t first = end_of_run(time, length, 0);
    double step = 0;
    for (int64_t start = first, end; start < length; start = end) {
        end = end_of_run(time, length, start);
        if (end < length)
            step = (time[end] - time[start]) / (double)(end - start);
        for (int64_t i = start + 1; i < end; i++)
            time[i] = time[start] + (double)(i - start) * step;
        for (int64_t i = 0; start == first && end > 2 && i < first; i++)
            time[i] = time[first] - (double)(first - i) * step;
    }
}

static bool is_even(const double *time, int64_t length)
{
    const double step = (time[length - 1] - time[0]) / (double)(length - 1);
    for (int64_t i = 1; i < length && step > 0; i++)
        if (fabs(time[i] - time[0] - (double)i * step) > TOLERATED_JITTER * step)
            return false;
    return true;
}

/* Linearly, to as many samples over the same span. */
static void interpolate(timeline *log, int64_t column, const double *time, double *old)
{
    const int64_t n = log->length;
    for (int64_t i = 0; i < n; i++)
        old[i] = log->values[i * log->columns + column];
    for (int64_t i = 1, next = 1; i < n - 1; i++) {
        const double wanted = time[0] + (time[n - 1] - time[0]) * (double)i / (double)(n - 1);
        while (next < n - 1 && time[next] < wanted)
            next++;
        const double share = (wanted - time[next - 1]) / (time[next] - time[next - 1]);
        log->values[i * log->columns + column] =
            old[next - 1] + share * (old[next] - old[next - 1]);
    }
}

/* `scratch` holds two columns. */
static const char *even_out(timeline *log, double *scratch)
{
    const char *complaint = read_clock(log, scratch);
    if (complaint)
        return complaint;
    spread_repeats(scratch, log->length);
    log->was_uneven = !is_even(scratch, log->length);
    for (int64_t j = 0; log->was_uneven && j < log->columns; j++)
        if (log->uses[j] == COLUMN_AXIS)
            interpolate(log, j, scratch, scratch + log->length);
    return NULL;
}

static const char *find_unusable_cell(timeline *log)
{
    for (int64_t j = 0; j < log->columns; j++) {
        if (log->uses[j] == COLUMN_TEXT && j == log->clock)
            return blame(log, 0, j, "is neither a number nor a time of day");
        for (int64_t i = 0; i < log->length && (log->uses[j] == COLUMN_AXIS || j == log->clock);
             i++)
            if (!isfinite(log->values[i * log->columns + j]))
                return blame(log, i, j,
                             j == log->clock ? "is not a time" : "is not a finite number");
    }
    return NULL;
}

static const char *settle(timeline *log, double *scratch)
{
    if (find_clocks(log, scratch) == DOUBTFUL)
        return blame(log, 0, log->clock,
                     "starts a column that rises like a clock, but unevenly; name it as the time "
                     "column, or give 'none' for that");
    if (log->axes == 0)
        return blame(log, 0, 0, "starts a log without a column of measurements");
    const char *complaint = find_unusable_cell(log);
    if (!complaint && log->clock >= 0 && log->length > 1)
        complaint = even_out(log, scratch);
    double *kept = log->values;
    for (int64_t i = 0; !complaint && i < log->length; i++)
        for (int64_t j = 0; j < log->columns; j++)
            if (log->uses[j] == COLUMN_AXIS)
                *kept++ = log->values[i * log->columns + j];
    return complaint;
}

const char *timeline_settle(timeline *log)
{
    double *scratch = calloc((size_t)log->length, 2 * sizeof *scratch);
    const char *complaint =
        scratch ? settle(log, scratch) : blame(log, 0, 0, "starts a log too long for the memory");
    free(scratch);
    return complaint;
}
