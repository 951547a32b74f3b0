# How other projects find Ferry. Installed files name each other by relative paths, so that the
# prefix can move.
prefix = get_option('prefix')
cmake_dir = get_option('libdir') / 'cmake/ferry'
relative_path = [find_program('python3'), '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']

program_rpath = '$ORIGIN' / run_command(
  relative_path,
  prefix / get_option('libdir'),
  prefix / get_option('bindir'),
  check: true,
).stdout()

package_facts = {
  'VERSION': meson.project_version(),
  'POINTER_BYTES': cc.sizeof('void *'),
}
foreach name, folder : {'INCLUDE': 'includedir', 'BIN': 'bindir'}
  relative = run_command(relative_path, prefix / get_option(folder), prefix / cmake_dir, check: true)
  package_facts += {name + '_FROM_CMAKE': relative.stdout()}
endforeach
foreach name : ['ferry-config.cmake', 'ferry-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: package_facts, install_dir: cmake_dir)
endforeach

import('pkgconfig').generate(libferry, description: 'GPU kernels on OpenCL, CUDA or Level Zero, chosen at run time', variables: 'ferry=${prefix}' / get_option('bindir') / 'ferry')

# The parts of <ferry/device.h> are for kernels, whose compilers get them from the library itself.
# They are installed to be read.
doc_dir = get_option('datadir') / 'doc/ferry'
install_subdir('../include/ferry', install_dir: get_option('includedir'), exclude_directories: 'device')
install_subdir('../include/ferry/device', install_dir: doc_dir)
install_subdir('../docs', install_dir: doc_dir, strip_directory: true)
install_data('../CHANGELOG.md', install_dir: doc_dir)

# Nothing links the plugins, so this empty header has them built with any program that uses Ferry.
plugins_are_built = custom_target(output: 'ferry_plugins_are_built.h', command: ['touch', '@OUTPUT@'], depends: plugins)
meson.override_dependency('ferry', declare_dependency(dependencies: ferry_dep, sources: plugins_are_built))
