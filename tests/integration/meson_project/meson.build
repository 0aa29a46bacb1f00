project('user', 'c', default_options: ['optimization=1'])

sources = files('queue.c', 'queue_props.c')
add_project_arguments('-DQUEUE_BUG', language: 'c')
props = executable('props', sources, dependencies: dependency('gnaw-test'))
test('props', props, workdir: meson.project_source_root())

fuzz = ['-fsanitize=fuzzer,address']
executable('props_fuzz', sources, dependencies: dependency('gnaw-fuzz'),
  c_args: fuzz, link_args: fuzz)
