#include <rogsure/machine.h>

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/numbers.h"

enum { TEXT_SIZE = 8192 };

/* Gives the start of a file, or "" if it cannot be read. */
static char *read_text(const char *folder, const char *name, char text[TEXT_SIZE])
{
    char path[PATH_MAX];
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX;
    const int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    const ssize_t length = file < 0 ? 0 : read(file, text, TEXT_SIZE - 1);
    text[RGS_MAX(length, 0)] = 0;
    if (file >= 0)
        close(file);
    return text;
}

/* The integer that follows `prefix` in a file, or 0 if there is none. */
static int64_t read_integer(const char *folder, const char *name, const char *prefix)
{
    char text[TEXT_SIZE];
    const char *found = strstr(read_text(folder, name, text), prefix);
    return found ? strtoll(found + strlen(prefix), NULL, 10) : 0;
}

/* The kernel writes "max" or -1 where there is no limit. */
static void lower(int64_t *value, int64_t limit)
{
    if (limit > 0 && limit < *value)
        *value = limit;
}

typedef struct quota {
    int64_t cores, bytes;
} quota;

/* A group grants a time of running in each period, over all cores. */
static int64_t cores_for(int64_t running, int64_t period)
{
    return running > 0 && period > 0 ? (running - 1) / period + 1 : 0;
}

/* A group has the files of cgroup v2, which come first here, or those of v1. */
static void apply_group(const char *group, quota *q)
{
    lower(&q->cores,
          cores_for(read_integer(group, "cpu.max", ""), read_integer(group, "cpu.max", " ")));
    lower(&q->bytes, read_integer(group, "memory.max", ""));
    lower(&q->cores, cores_for(read_integer(group, "cpu.cfs_quota_us", ""),
                               read_integer(group, "cpu.cfs_period_us", "")));
    lower(&q->bytes, read_integer(group, "memory.limit_in_bytes", ""));
}

/* The limits of all groups above ours hold too. A container may be told its path on the host, yet
 * see only its own group, mounted at the top. Walking up finds that as well. */
static void apply_hierarchy(const char *controller, const char *path, quota *q)
{
    static const char top[] = "/sys/fs/cgroup";
    char group[PATH_MAX];
    (void)snprintf(group, sizeof group, "%s%s%s%s", top, *controller ? "/" : "", controller, path);
    for (char *end = strchr(group, 0); end >= group + strlen(top); end = strrchr(group, '/')) {
        *end = 0;
        apply_group(group, q);
    }
}

/* Each line is "number:controllers:path". That of cgroup v2 names no controller. */
static quota read_quota(void)
{
    quota q = {INT64_MAX, INT64_MAX};
    char text[TEXT_SIZE];
    for (char *lines = read_text("/proc/self", "cgroup", text); lines;) {
        char *path = strsep(&lines, "\n");
        (void)strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        while (path && controllers) {
            const char *name = strsep(&controllers, ",");
            if (!*name || strcmp(name, "cpu") == 0 || strcmp(name, "memory") == 0)
                apply_hierarchy(name, path, &q);
        }
    }
    return q;
}

/* Reading takes longer than a small call does, so the result serves for the rest of the second.
 * There is no lock for a fork to leave held: threads that meet here both read the files. */
static quota current_quota(void)
{
    static _Atomic int64_t cores, bytes, read_at = INT64_MIN;
    const int64_t now = time(NULL);
    if (read_at != now) {
        const quota q = read_quota();
        cores = q.cores;
        bytes = q.bytes;
        read_at = now;
    }
    return (quota){cores, bytes};
}

static int64_t allowed_cores(void)
{
#ifdef CPU_COUNT_S
    cpu_set_t allowed[8]; /* one holds only 1,024 cores */
    if (sched_getaffinity(0, sizeof allowed, allowed) == 0)
        return CPU_COUNT_S(sizeof allowed, allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return RGS_MAX(online, 1);
}

int64_t rogsure_usable_cores(void)
{
    int64_t cores = current_quota().cores;
    lower(&cores, allowed_cores());
    return cores;
}

int64_t rogsure_usable_memory(void)
{
    int64_t bytes = current_quota().bytes;
    lower(&bytes, (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return bytes;
}
