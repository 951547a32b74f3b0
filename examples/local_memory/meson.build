# Each is NAME.c with its kernels in NAME.cl, and perhaps a NAME.h for both.
local_memory_examples = {}
foreach name : ['struct_pointer', 'scratch', 'image_array', 'sixteen_bytes', 'table', 'matmul']
  texts = [name + '.cl'] + (fs.exists(name + '.h') ? [name + '.h'] : [])
  local_memory_examples += {
    name: executable(name.replace('_', '-'), name + '.c', embed_text.process(texts), dependencies: ferry_dep),
  }
endforeach
example_kernels = []
foreach name, example : local_memory_examples
  example_kernels += files(name + '.cl')
endforeach
