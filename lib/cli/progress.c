#include "progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "fail.h"

enum { BAR_WIDTH = 24, LINE_SIZE = 80 };
#define SECONDS_PER_FRAME 0.1

static struct {
    double started, drawn;
    const char *stage;
    int length; /* of what is on the screen */
} bar;

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A line that wrapped could not be drawn over. */
static int room(void)
{
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    return window.ws_col > 0 && window.ws_col < LINE_SIZE ? window.ws_col - 1 : LINE_SIZE - 1;
}

/* The fit decides on its stages as it goes, so the bar is that of the current one. */
static void draw(void *user, const char *stage, double fraction)
{
    const double time = now();
    if (stage == bar.stage && time - bar.drawn < SECONDS_PER_FRAME)
        return;
    char cells[BAR_WIDTH + 1] = "", line[LINE_SIZE];
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i + 0.5 < fraction * BAR_WIDTH ? '#' : '.';
    (void)snprintf(line, sizeof line, "%4.0f s  %-20s %3.0f%% [%s]", time - bar.started, stage,
                   100 * fraction, cells);
    bar.stage = stage;
    bar.drawn = time;
    bar.length = room();
    (void)fprintf(stderr, "\r%-*.*s", bar.length, bar.length, line);
}

void progress_attach(rogsure_config *config)
{
    bar.started = now();
    if (isatty(STDERR_FILENO))
        check(rogsure_config_on_progress(config, draw, NULL));
}

void progress_check(rogsure_status status)
{
    if (bar.length > 0)
        (void)fprintf(stderr, "\r%*s\r", bar.length, "");
    bar.length = 0;
    check(status);
}
