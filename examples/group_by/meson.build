group_by = executable('group-by', 'group_by.c', dependencies: ferry_dep)
