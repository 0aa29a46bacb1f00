SOURCES = queue.c queue_props.c

all: props props_fuzz

props: $(SOURCES)
	$(CC) -DQUEUE_BUG $^ $$(pkg-config --cflags --libs gnaw-test) -o $@

props_fuzz: $(SOURCES)
	$(CLANG) -g -O1 -fsanitize=fuzzer,address -DQUEUE_BUG $^ \
	  $$(pkg-config --cflags --libs gnaw-fuzz) -o $@
