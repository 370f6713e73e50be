if not is_variable('road_dep')
  subdir_done()
endif

test('roadside_physics', executable('roadside_physics', 'test_physics.c', dependencies: [road_dep, check_dep]), suite: 'examples')

if is_variable('roadside_simulate') and is_variable('rogsure_command')
  test(
    'roadside',
    python,
    args: pytest + meson.current_source_dir(),
    env: {'ROGSURE_BUILD': meson.project_build_root()},
    depends: [roadside_simulate, roadside_study, rogsure_command],
    suite: 'examples',
    timeout: 600,
  )
endif
