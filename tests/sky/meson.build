if is_variable('sky_dep')
  test('sky', executable('sky', 'test_sky.c', dependencies: [sky_dep, check_dep]), suite: 'examples', timeout: 600)
endif
