# Add the code under test to SOURCES, as in ../src/parser.c, and its directories to CPPFLAGS.
SOURCES = $(wildcard *.c)
CPPFLAGS += -I..

TOP = ..
include gnaw/gnaw.mk
