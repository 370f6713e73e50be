#include "output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "fail.h"

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
enum { ENDINGS = sizeof endings / sizeof *endings };

static struct sigaction usual[ENDINGS];
static atomic_uint arrived; /* a bit for each signal's number */
static char *temporary;     /* the name of the open stream */

/* Blocking the signals would only send them to a thread of the BLAS. */
static void postpone(int number)
{
    arrived |= 1U << number;
}

void output_begin(void)
{
    const struct sigaction action = {.sa_handler = postpone, .sa_flags = SA_RESTART};
    for (int i = 0; i < ENDINGS; i++)
        (void)sigaction(endings[i], &action, &usual[i]);
}

/* A signal that was ignored, as under nohup, is ignored still. */
void output_end(rogsure_status status)
{
    for (int i = 0; i < ENDINGS; i++) {
        (void)sigaction(endings[i], &usual[i], NULL);
        if (arrived & 1U << endings[i])
            (void)raise(endings[i]);
    }
    check(status);
}

static _Noreturn void give_up(const char *path, int cause)
{
    output_end(ROGSURE_OK);
    fail("cannot write %s: %s", path, strerror(cause));
}

FILE *output_open(const char *path)
{
    temporary = format_text("%s.%lx-%lx.tmp", path, (long)time(NULL), (long)getpid());
    output_begin();
    FILE *stream = fopen(temporary, "wbx");
    if (!stream)
        give_up(path, errno);
    struct stat old;
    if (stat(path, &old) == 0) /* a private file stays private */
        (void)fchmod(fileno(stream), old.st_mode & 0777);
    return stream;
}

void output_close(FILE *stream, const char *path)
{
    const bool damaged = ferror(stream);
    if (fclose(stream) != 0 || damaged || rename(temporary, path) != 0) {
        const int cause = errno;
        (void)remove(temporary);
        give_up(path, cause);
    }
    free(temporary);
    output_end(ROGSURE_OK);
}
