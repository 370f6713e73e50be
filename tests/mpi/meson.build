program = get_variable('cluster_mpi', [])
variables = {}
if is_variable('cluster_mpi')
  variables = {'ROGSURE_CLUSTER_MPI': program.full_path()}
endif
test(
  'mpi',
  python,
  args: pytest + meson.current_source_dir(),
  env: variables,
  depends: program,
  suite: 'examples',
  timeout: 600,
)
