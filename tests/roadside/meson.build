if not is_variable('road_dep')
  subdir_done()
endif

test('roadside_physics', executable('roadside_physics', 'test_physics.c', dependencies: [road_dep, check_dep]), suite: 'examples')
