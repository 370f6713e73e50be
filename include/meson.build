public_includes = include_directories('.')
install_subdir('rogsure', install_dir: get_option('includedir'))
