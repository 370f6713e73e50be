cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# Each folder adds to this: 'core/options' is built from core/test_options.c.
unit_tests = []
subdir('core')
subdir('linalg')
subdir('metrics')
subdir('baselines')
subdir('prepare')
subdir('neighbours')
subdir('solvers')
subdir('spectral')
subdir('classify')
subdir('model')

foreach name : unit_tests
  program = executable(name.underscorify(), name.replace('/', '/test_') + '.c', dependencies: check_dep)
  test(name.underscorify(), program, suite: name.split('/')[0], timeout: 600)
endforeach
