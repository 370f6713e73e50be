if is_variable('rogsure_command')
  test(
    'command',
    python,
    args: pytest + meson.current_source_dir(),
    env: {
      'ROGSURE_COMMAND': rogsure_command.full_path(),
      'ROGSURE_READS_MAT': reads_mat ? 'yes' : '',
      'ROGSURE_HAS_FEATURES': has_features ? 'yes' : '',
    },
    depends: rogsure_command,
    suite: 'cli',
    timeout: 600,
  )
endif
