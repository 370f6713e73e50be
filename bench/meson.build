# Each is built from NAME.c and run by `meson test --benchmark`.
benchmarks = ['kernels', 'recovery']

foreach name : benchmarks
  benchmark(name, executable(name, name + '.c', dependencies: datasets_dep), timeout: 3600)
endforeach
