/* Quotas, read from made-up files in place of the system's. */
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/context.h"
#include "core/memory.h"
#include "support/check.h"

enum { CORES = 96, MB = 1000000 };

#define GROUPS "/proc/self/cgroup"

/* Pairs of a path and its text, up to a NULL. */
static const char *const *files;
static time_t now;
static size_t cores = CORES;

/* These replace the C library's functions for the library, which is linked statically. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker's --wrap dictates the names. */
__typeof__(open) __wrap_open64;
__typeof__(time) __wrap_time;
__typeof__(sched_getaffinity) __wrap_sched_getaffinity;

int __wrap_open64(const char *path, int flags, ...)
{
    for (const char *const *pair = files; *pair; pair += 2)
        if (strcmp(pair[0], path) == 0) {
            const int file = memfd_create("quota", 0);
            assert_int_equal(pwrite(file, pair[1], strlen(pair[1]), 0), strlen(pair[1]));
            return file;
        }
    return -1;
}

time_t __wrap_time(time_t *unused)
{
    return now;
}

int __wrap_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *allowed)
{
    CPU_ZERO_S(size, allowed);
    for (size_t i = 0; i < cores; i++)
        CPU_SET_S(i, size, allowed);
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* A second passes, and then these are the only files. */
#define GIVEN(...) (now++, files = (const char *const[]){__VA_ARGS__, NULL})

#define assert_usable(expected_cores, expected_bytes)              \
    do {                                                           \
        assert_int_equal(rogsure_usable_cores(), expected_cores);  \
        assert_int_equal(rogsure_usable_memory(), expected_bytes); \
    } while (0)

static int64_t physical_memory(void)
{
    return (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

static void without_a_quota_the_machine_is_the_limit(void **state)
{
    GIVEN(NULL);
    assert_usable(CORES, physical_memory());
    GIVEN(GROUPS, "0::/\n", "/sys/fs/cgroup/cpu.max", "max 100000\n", "/sys/fs/cgroup/memory.max",
          "max\n");
    assert_usable(CORES, physical_memory());
    GIVEN(GROUPS, "4:memory:/\n1:cpu:/\n", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n",
          "/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n",
          "/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    assert_usable(CORES, physical_memory());
}

static void files_that_make_no_sense_are_ignored(void **state)
{
    GIVEN(GROUPS, "\nwords\n1:cpu\n0::/", "/sys/fs/cgroup/cpu.max", "100000 0",
          "/sys/fs/cgroup/memory.max", "");
    assert_usable(CORES, physical_memory());
}

static void a_share_of_a_core_is_rounded_up(void **state)
{
    GIVEN(GROUPS, "0::/\n", "/sys/fs/cgroup/cpu.max", "125000 50000\n", "/sys/fs/cgroup/memory.max",
          "64000000\n");
    assert_usable(3, 64 * MB);
    GIVEN(GROUPS, "0::/\n", "/sys/fs/cgroup/cpu.max", "1000 100000\n");
    assert_usable(1, physical_memory());
}

static void the_tightest_group_above_ours_counts(void **state)
{
    GIVEN(GROUPS, "0::/jobs/a:b/step\n", "/sys/fs/cgroup/jobs/a:b/step/cpu.max", "800000 100000\n",
          "/sys/fs/cgroup/jobs/cpu.max", "400000 100000\n", "/sys/fs/cgroup/jobs/a:b/memory.max",
          "32000000\n", "/sys/fs/cgroup/jobs/memory.max", "64000000\n",
          "/sys/fs/cgroup/jobs/other/memory.max", "1000000\n");
    assert_usable(4, 32 * MB);
}

static void version_1_has_a_path_for_each_controller(void **state)
{
    GIVEN(GROUPS, "5:cpuset:/c\n4:memory:/a\n2:cpuacct,cpu:/b\n1:name=systemd:/c\n0::/c\n",
          "/sys/fs/cgroup/memory/a/memory.limit_in_bytes", "48000000\n",
          "/sys/fs/cgroup/memory/b/memory.limit_in_bytes", "1000000\n",
          "/sys/fs/cgroup/cpu/b/cpu.cfs_quota_us", "200000\n",
          "/sys/fs/cgroup/cpu/b/cpu.cfs_period_us", "100000\n");
    assert_usable(2, 48 * MB);
}

static void a_container_may_see_its_own_group_at_the_top(void **state)
{
    GIVEN(GROUPS, "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\n",
          "/sys/fs/cgroup/memory/memory.limit_in_bytes", "48000000\n",
          "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "600000\n", "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
          "100000\n");
    assert_usable(6, 48 * MB);
}

static void affinity_limits_the_cores_too(void **state)
{
    GIVEN(GROUPS, "0::/\n", "/sys/fs/cgroup/cpu.max", "200000000 100000\n");
    cores = 1500;
    assert_usable(1500, physical_memory());
    cores = CORES;
    assert_usable(CORES, physical_memory());
}

static void the_defaults_follow_the_quota(void **state)
{
    GIVEN(GROUPS, "0::/\n", "/sys/fs/cgroup/cpu.max", "300000 100000\n",
          "/sys/fs/cgroup/memory.max", "20000000\n");
    RGS_CONTEXT(context, NULL);
    assert_int_equal(context.threads, 3);
    assert_ok(rgs_check_memory(&context, "a step", 10 * MB));
    assert_refused(rgs_check_memory(&context, "a step", 11 * MB), ROGSURE_ERROR_TOO_LARGE,
                   "allows 10 MB");
    RGS_SCRATCH(scratch);
    assert_non_null(RGS_ALLOC_RAW(&scratch, char, 17 * (int64_t)MB));
    assert_null(RGS_ALLOC_RAW(&scratch, char, 2 * (int64_t)MB));
}

static void options_override_the_quota(void **state)
{
    GIVEN(GROUPS, "0::/\n", "/sys/fs/cgroup/cpu.max", "300000 100000\n",
          "/sys/fs/cgroup/memory.max", "20000000\n");
    rogsure_config *config = make_config("threads=5 memory_limit=15e6");
    RGS_CONTEXT(chosen, config);
    assert_int_equal(chosen.threads, 5);
    assert_ok(rgs_check_memory(&chosen, "a step", 11 * MB));
    rogsure_config_free(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_quota_the_machine_is_the_limit),
        cmocka_unit_test(files_that_make_no_sense_are_ignored),
        cmocka_unit_test(a_share_of_a_core_is_rounded_up),
        cmocka_unit_test(the_tightest_group_above_ours_counts),
        cmocka_unit_test(version_1_has_a_path_for_each_controller),
        cmocka_unit_test(a_container_may_see_its_own_group_at_the_top),
        cmocka_unit_test(affinity_limits_the_cores_too),
        cmocka_unit_test(the_defaults_follow_the_quota),
        cmocka_unit_test(options_override_the_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
