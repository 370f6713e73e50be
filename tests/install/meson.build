# An instrumented library cannot be linked into an ordinary program.
if get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  test(
    'install',
    python,
    args: pytest + meson.current_source_dir(),
    env: {'ROGSURE_BUILD_DIR': meson.global_build_root()},
    depends: [librogsure, get_variable('librogsure_signal', [])],
    suite: 'install',
    priority: 1, # the longest test starts first
    timeout: 600,
  )
endif
