support_dep = declare_dependency(include_directories: '..', dependencies: internal_dep)

# Generated and real data sets, shared with the benchmarks.
datasets_dep = declare_dependency(
  link_with: static_library('datasets', 'datasets.c', 'real_data.c', dependencies: support_dep),
  dependencies: support_dep,
)

check_dep = declare_dependency(
  link_with: static_library('check', 'check.c', 'faults.c', 'fitting.c', 'graphs.c', dependencies: [datasets_dep, cmocka]),
  link_args: '-Wl,--wrap=posix_memalign,--wrap=free',
  dependencies: [datasets_dep, cmocka],
)
