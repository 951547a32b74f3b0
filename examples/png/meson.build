png_examples = {}
libpng = dependency('libpng', required: false)
if libpng.found()
  picture = static_library(
    'picture',
    'picture_read.c',
    'picture_write.c',
    '../../tools/replace_file.c',
    include_directories: '../../tools',
    dependencies: libpng,
  )
  foreach name : ['transpose', 'equalise', 'blur']
    png_examples += {
      name: executable('png-' + name, name + '.c', link_with: picture, dependencies: [ferry_dep, libpng, m_dep]),
    }
  endforeach
endif
