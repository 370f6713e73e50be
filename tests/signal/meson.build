if not is_variable('librogsure_signal')
  subdir_done()
endif

# These link both archives, as a program may.
foreach name : ['audio', 'mfcc', 'series', 'settings']
  program = executable(
    'signal_' + name,
    'test_@0@.c'.format(name),
    link_with: librogsure_signal.get_static_lib(),
    dependencies: check_dep,
  )
  test('signal_' + name, program, suite: 'signal', timeout: 600)
endforeach
