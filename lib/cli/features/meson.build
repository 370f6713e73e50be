# The Python package compiles these too.
recording_sources = files('timeline.c', 'truncation.c')

features_dep = []
wants_features = command_feature.enabled() and signal_feature.enabled()
sndfile = dependency('sndfile', required: wants_features)
mpg123 = dependency('libmpg123', version: '>=1.27', required: wants_features)
has_features = is_variable('librogsure_signal') and sndfile.found() and mpg123.found()
if has_features
  features_dep = declare_dependency(
    sources: files('audio.c', 'batch.c', 'listing.c', 'magnetic.c', 'sound.c', 'view.c') + recording_sources,
    compile_args: '-DCLI_HAS_FEATURES',
    link_with: librogsure_signal.get_static_lib(),
    dependencies: [mpg123, sndfile, dependency('threads')],
  )
endif
