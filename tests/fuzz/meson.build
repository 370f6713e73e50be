if not (is_variable('rogsure_command') and has_features)
  subdir_done()
endif

readers = []
foreach name : ['arguments', 'array', 'flags', 'formats', 'load', 'npy', 'output', 'recode', 'texts',
                'features/timeline',
                'table', 'table_cell', 'table_columns', 'table_header',
                'table_kind', 'table_labels', 'table_long', 'table_model', 'table_roles',
                'table_rows', 'table_shape', 'table_split', 'table_view']
  readers += files('../../lib/cli' / name + '.c')
endforeach

fuzz_names = ['npy', 'table', 'saved', 'options', 'scenario']
fuzz_targets = static_library(
  'fuzz_targets',
  files('npy.c', 'options.c', 'probe.c', 'saved.c', 'scenario.c', 'table.c', 'unwind.c'),
  readers,
  c_args: '-Dfree=forget_and_free',
  dependencies: support_dep,
)
fuzz_dep = declare_dependency(
  link_with: [fuzz_targets, librogsure_signal.get_static_lib()],
  dependencies: [datasets_dep, libarchive, libcsv],
)

test(
  'fuzz_found',
  executable('fuzz_found', 'test_found.c', dependencies: [fuzz_dep, check_dep]),
  workdir: meson.current_source_dir() / 'found',
  suite: 'fuzz',
)

# These need Clang, and run.sh asks for them.
foreach name : fuzz_names
  executable(
    'fuzz_' + name,
    'entry.c',
    c_args: '-DTARGET=fuzz_' + name,
    link_args: '-fsanitize=fuzzer',
    dependencies: fuzz_dep,
    build_by_default: false,
  )
endforeach
executable('seed_models', 'seed_models.c', dependencies: [fuzz_dep, check_dep], build_by_default: false)
