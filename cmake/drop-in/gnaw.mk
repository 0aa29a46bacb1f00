# Builds the properties and the code in SOURCES, for a Makefile that includes this file.
#
#   make test     replay the corpus and search briefly; ARGS are gnaw's flags
#   make fuzz     fuzz, shrink and save
#   make bundle   write a target for each property to $OUT, for OSS-Fuzz and ClusterFuzzLite.
#                 They set CC, CFLAGS, CXX, CXXFLAGS and LIB_FUZZING_ENGINE
#
# CPPFLAGS, LDFLAGS and LDLIBS apply to all three. The programs run in TOP, which has corpus/.
# CC compiles gnaw.c, so it must be GCC 16 or clang 22. CLANG may be as old as 14. With
# GNAW_INSTALLED set, `test` and `fuzz` link the libraries that pkg-config finds instead.
# With GNAW_THREADS set, all three are built for gnaw_run_threads.

GNAW := $(dir $(lastword $(MAKEFILE_LIST)))
TOP ?= .
BUILD ?= build
CLANG ?= clang
FUZZ_FLAGS ?= -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

.PHONY: test fuzz bundle FORCE
test fuzz: %: $(BUILD)/properties_%
	cd $(TOP) && "$(abspath $<)" $(ARGS)

ifdef GNAW_INSTALLED
gnaw_libraries = $$(pkg-config --libs gnaw-$1)
else
gnaw_libraries = $(BUILD)/gnaw-$1.a @$(GNAW)$1.flags
$(BUILD)/properties_test $(BUILD)/properties_fuzz: $(BUILD)/properties_%: $(BUILD)/gnaw-%.a
endif

# A tail call would remove the faulty function from the stack, which identifies a bug.
gnaw_source_flags = -fno-optimize-sibling-calls -I$(GNAW) $(CPPFLAGS)
gnaw_library_flags = $(GNAW_CFLAGS) -std=gnu23 -O2 -fPIC -fno-lto -fno-fast-math

ifdef GNAW_THREADS
gnaw_source_flags += @$(GNAW)threads.flags
gnaw_threads_object = $(BUILD)/gnaw_threads.o
ifdef GNAW_INSTALLED
gnaw_threads_library = $$(pkg-config --libs gnaw-threads)
else
gnaw_threads_library = -rdynamic $(gnaw_threads_object)
$(BUILD)/properties_test $(BUILD)/properties_fuzz: $(gnaw_threads_object)
endif
endif

# The sources are compiled every time, so that no changed header is missed.
$(BUILD)/properties_test: FORCE
	@mkdir -p $(BUILD)
	$(CC) -g $(CFLAGS) $(gnaw_source_flags) $(SOURCES) $(gnaw_threads_library) \
	  $(call gnaw_libraries,test) $(LDFLAGS) $(LDLIBS) -o $@

$(BUILD)/properties_fuzz: FORCE
	@mkdir -p $(BUILD)
	$(CLANG) $(FUZZ_FLAGS) $(gnaw_source_flags) $(SOURCES) $(gnaw_threads_library) \
	  $(call gnaw_libraries,fuzz) $(LDFLAGS) $(LDLIBS) -o $@

$(BUILD)/gnaw-test.a: $(BUILD)/gnaw-shared.o $(BUILD)/gnaw-test.o
$(BUILD)/gnaw-fuzz.a: $(BUILD)/gnaw-shared.o $(BUILD)/gnaw-fuzz.o $(BUILD)/gnaw-entry.o
$(BUILD)/gnaw-test.a $(BUILD)/gnaw-fuzz.a:
	$(AR) rcs $@ $^

$(BUILD)/gnaw-%.o: $(GNAW)gnaw.c
	@mkdir -p $(BUILD)
	AFL_NOOPT=1 $(CC) $(gnaw_library_flags) -DGNAW_PARTS=GNAW_PART_$* -c $< -o $@

$(BUILD)/gnaw_threads.o: $(GNAW)gnaw_threads.c
	@mkdir -p $(BUILD)
	AFL_NOOPT=1 $(CC) $(gnaw_library_flags) -w @$(GNAW)threads_library.flags -c $< -o $@

# Each sanitizer and engine has different flags, so each bundle is built in a new directory.
bundle:
	mkdir -p $(BUILD) && directory=$$(mktemp -d $(BUILD)/bundle.XXXXXX) && \
	  trap 'rm -r "$$directory"' EXIT && \
	  $(MAKE) -f $(firstword $(MAKEFILE_LIST)) BUILD="$$directory" gnaw-bundle \
	    GNAW_CFLAGS='$$(CFLAGS) -fno-profile-instr-generate -fno-coverage-mapping'

.PHONY: gnaw-bundle
gnaw-bundle: $(BUILD)/gnaw-fuzz.a $(gnaw_threads_object)
	for source in $(SOURCES); do \
	  $(CC) $(CFLAGS) $(gnaw_source_flags) -c $$source -o $(BUILD)/source$$((index += 1)).o || \
	  exit; done
	$(CXX) $(CXXFLAGS) $(BUILD)/source*.o $(gnaw_threads_object) $< $(LIB_FUZZING_ENGINE) \
	  @$(GNAW)fuzz.flags $(LDFLAGS) $(LDLIBS) -o $(BUILD)/properties_fuzz
	cd $(TOP) && bash "$(abspath $(GNAW))/bundle.sh" "$(abspath $(BUILD))/properties_fuzz"
