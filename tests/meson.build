cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# Each folder adds to this: 'core/options' is built from core/test_options.c.
unit_tests = []
subdir('core')
subdir('join')
subdir('linalg')
subdir('inputs')
subdir('metrics')
subdir('baselines')
subdir('prepare')
subdir('neighbours')
subdir('solvers')
subdir('recovery')
subdir('spectral')
subdir('methods')
subdir('classify')
subdir('selection')
subdir('model')
subdir('m2cc')
subdir('events')
subdir('abi')
subdir('limits')

fs = import('fs')
foreach name : unit_tests
  program = executable(name.underscorify(), fs.parent(name) / 'test_' + fs.name(name) + '.c', dependencies: check_dep)
  test(name.underscorify(), program, suite: name.split('/')[0], timeout: 600)
endforeach

subdir('signal')
subdir('host')
subdir('sky')
subdir('models')
subdir('properties')
subdir('fuzz')

# The command and the installed library are tested from outside, by pytest. The system's Python is
# the one that sees the system's packages.
foreach name : ['python3', '/usr/bin/python3']
  python = find_program(name, required: false)
  has_pytest = python.found() and run_command(python, '-c', 'import numpy, pytest', check: false).returncode() == 0
  if has_pytest
    break
  endif
endforeach
if not get_option('tests').require(has_pytest, error_message: 'numpy and pytest are needed').allowed()
  warning('Without numpy and pytest, the command and the installation are not tested')
  subdir_done()
endif
pytest = ['-B', '-m', 'pytest', '-v', '-p', 'no:cacheprovider']
subdir('cli')
subdir('install')
subdir('mpi')
subdir('roadside')
