# This folder of the build is the package, ready to import.
package_files = [
  '__init__.py',
  '_array.py',
  '_convert.py',
  '_cuda.py',
  '_device.py',
  '_errors.py',
  '_filters.py',
  '_folds.py',
  '_formulas.py',
  '_memory.py',
  '_native.pyi',
  '_order.py',
  '_program.py',
  '_types.py',
  'py.typed',
]
python_package = [
  shared_module(
    '_native',
    files('../native/algorithms.c', '../native/dlpack.c', '../native/module.c', '../native/programs.c'),
    name_prefix: '',
    name_suffix: 'abi3.so',
    dependencies: [ferry_dep, python_dep.partial_dependency(compile_args: true, includes: true).as_system()],
    gnu_symbol_visibility: 'hidden',
    install_rpath: '$ORIGIN/lib',
    install: is_wheel,
    install_dir: python.get_install_dir() / 'ferry',
  ),
]
if is_wheel
  python.install_sources(package_files, subdir: 'ferry')
else
  foreach name : package_files
    python_package += fs.copyfile(name)
  endforeach
endif
