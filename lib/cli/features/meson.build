# The Python package compiles these too.
recording_sources = files('mpeg.c', 'timeline.c', 'truncation.c')

features_dep = []
sndfile = dependency('sndfile', required: command_feature.enabled() and signal_feature.enabled())
has_features = is_variable('librogsure_signal') and sndfile.found()
if has_features
  features_dep = declare_dependency(
    sources: files('audio.c', 'batch.c', 'listing.c', 'magnetic.c', 'sound.c', 'view.c') + recording_sources,
    compile_args: '-DCLI_HAS_FEATURES',
    link_with: librogsure_signal.get_static_lib(),
    dependencies: [sndfile, dependency('threads')],
  )
endif
