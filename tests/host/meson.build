if not is_variable('librogsure_signal')
  subdir_done()
endif

wrapped = ['pthread_create', 'pthread_join', 'fopen64', 'fclose']
host_dep = declare_dependency(
  link_whole: static_library(
    'host',
    files('attempt.c', 'calls.c', 'cases.c', 'fixture.c', 'resources.c'),
    dependencies: [support_dep, cmocka],
  ),
  link_with: librogsure_signal.get_static_lib(),
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  dependencies: check_dep,
)

stride = get_option('b_sanitize') == 'none' ? '-DSTRIDE=1' : '-DSTRIDE=7'
foreach name, arguments : {'faults': [version_script, signal_script], 'process': []}
  program = executable('host_' + name, 'test_@0@.c'.format(name), c_args: stride, dependencies: host_dep)
  test('host_' + name, program, args: arguments, suite: 'host', timeout: 600)
endforeach
