option(PASSWORD_BUG "Build properties/password with this fault" OFF)
gnaw_add_example(password
  SOURCES password.c password_props.c
  DEFINITIONS $<$<BOOL:${PASSWORD_BUG}>:PASSWORD_BUG>)
