rivals = get_option('bench_rivals')
rival_sources = []
rival_deps = []

if 'clblast' in rivals
  rival_sources += files('clblast.c')
  rival_deps += [dependency('clblast'), dependency('OpenCL')]
endif

toolkit_libraries = []
if 'cublas' in rivals
  rival_sources += files('cublas.c')
  toolkit_libraries += 'cublas'
endif
if 'cusparse' in rivals
  rival_sources += files('cusparse.c')
  toolkit_libraries += 'cusparse'
endif
if 'npp' in rivals
  rival_sources += files('npp.c')
  toolkit_libraries += ['nppidei', 'nppif', 'nppc']
endif

if 'cub' in rivals or toolkit_libraries.length() > 0
  rival_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')
  nvcc_path = run_command('realpath', rival_nvcc.full_path(), check: true).stdout().strip()
  toolkit = fs.parent(fs.parent(nvcc_path))
  rival_deps += declare_dependency(compile_args: ['-idirafter', toolkit / 'include'])
  foreach name : toolkit_libraries + 'cudart'
    rival_deps += cc.find_library(name, dirs: toolkit / 'lib64')
  endforeach
endif

if 'cub' in rivals
  rival_sources += custom_target(
    input: 'cub.cu',
    output: 'cub.o',
    depfile: 'cub.d',
    command: [
      rival_nvcc,
      ['-O2', '-std=c++17', '-Xcompiler=-fPIC', '-arch=' + get_option('bench_cuda_arch')],
      ['-I', meson.project_source_root() / 'include', '-I', meson.project_build_root() / 'bench', '-MD', '-MF', '@DEPFILE@'],
      ['-c', '@INPUT@', '-o', '@OUTPUT@'],
    ],
  )
  rival_deps += declare_dependency(link_args: '-lstdc++')
endif
