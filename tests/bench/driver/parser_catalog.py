"""The parsers of the coverage benchmark: how each is configured, and its seed inputs."""

import binascii
import html
import re
import struct
import tarfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Parser:
    """One Debian source package. Paths and commands are relative to its unpacked source."""

    name: str
    package: str
    is_held_out: bool
    source_pattern: str
    include_directories: tuple
    small_seed: bytes
    read_corpus: Callable[[Path], Iterable[bytes]]
    configure_command: str = "true"
    excluded_sources: str = "^$"
    defines: tuple = ()
    link_flags: tuple = ()


def read_files(*patterns):
    def read_corpus(source):
        paths = sorted(path for pattern in patterns for path in source.glob(pattern))
        return [path.read_bytes() for path in paths if path.is_file()]

    return read_corpus


def read_sql_tests(source):
    """Yields the first SQL blocks of each Tcl test file."""
    for content in read_files("test/*.test")(source):
        blocks = re.findall(rb"(?:execsql|do_execsql_test +\S+) +\{([^{}$]*)\}", content)
        yield b"\n".join(block.strip().rstrip(b";") + b";" for block in blocks[:8])


def read_lua_examples(source):
    """Yields the manual's Lua examples, since the package has no .lua file."""
    manual = (source / "doc/manual.html").read_text(encoding="latin-1")
    for block in re.findall(r"<pre>(.*?)</pre>", manual, re.DOTALL):
        if "=" in block and not re.search(r"lua_|luaL_|::=|typedef|<em>", block):
            yield html.unescape(block).encode()


def read_regex_tests(source):
    """Yields each one-line pattern of pcre2test's input, a newline, and its first subject."""
    for content in read_files("testdata/testinput[124]")(source):
        for pattern, subject in re.findall(rb"^/(.+)/.*\n +(.+)$", content, re.MULTILINE):
            yield pattern + b"\n" + subject


def read_uuencoded_archives(source):
    for content in read_files("libarchive/test/*.uu")(source):
        body = re.search(rb"^begin \d+ .*?\n(.*?)^end$", content, re.MULTILINE | re.DOTALL)
        if body:
            # The first character of a line encodes its length; some encoders pad past it.
            lines = [line for line in body[1].splitlines() if line]
            yield b"".join(
                binascii.a2b_uu(line[:(((line[0] - 32) & 63) * 4 + 5) // 3]) for line in lines
            )


def make_png():
    """Returns a 2x2 RGB image."""
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", 2, 2, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(bytes([0, 1, 2, 3, 4, 5, 6]) * 2),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def make_tiff():
    """Returns a 4x4 grayscale image in one uncompressed strip."""
    tags = {256: 4, 257: 4, 258: 8, 259: 1, 262: 1, 273: 8, 277: 1, 278: 4, 279: 16}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    header = b"II*\0" + struct.pack("<I", 24)
    return header + bytes(range(16)) + struct.pack("<H", len(tags)) + entries + bytes(4)


def make_tar():
    """Returns an archive of one short file."""
    member = tarfile.TarInfo("a.txt")
    member.size = 6
    return member.tobuf(tarfile.USTAR_FORMAT) + b"hello\n".ljust(512, b"\0")


def format_without_flags(features):
    return " ".join(f"--without-{feature}" for feature in features.split())


PARSERS = [
    Parser(
        name="libpng",
        package="libpng1.6",
        is_held_out=False,
        configure_command="cp scripts/pnglibconf.h.prebuilt pnglibconf.h",
        source_pattern="png*.c",
        excluded_sources="pngtest",
        include_directories=(".",),
        link_flags=("-lz", "-lm"),
        small_seed=make_png(),
        read_corpus=read_files("contrib/pngsuite/*.png", "pngtest.png"),
    ),
    Parser(
        name="lua",
        package="lua5.4",
        is_held_out=False,
        configure_command="echo '#define DEB_HOST_MULTIARCH \"\"' >src/lua5.4-deb-multiarch.h",
        source_pattern="src/*.c",
        excluded_sources=r"^(luac?|linit|liolib|loslib|loadlib|ldblib)\.c",
        include_directories=("src",),
        defines=("-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"),
        link_flags=("-lm",),
        small_seed=b'local t = {1, "a"}\nreturn t[1] + 2\n',
        read_corpus=read_lua_examples,
    ),
    Parser(
        name="libxml2",
        package="libxml2",
        is_held_out=False,
        configure_command="./configure --disable-shared "
        + format_without_flags(
            "python zlib lzma iconv threads http ftp schemas schematron xpath xptr xinclude c14n"
            " debug catalog html docbook legacy modules reader writer pattern"
        ),
        source_pattern="*.c",
        excluded_sources="^(test|run|trio|xmllint|xmlcatalog)",
        include_directories=(".", "include"),
        link_flags=("-lm",),
        small_seed=b'<?xml version="1.0"?>\n<a b="c">d</a>\n',
        read_corpus=read_files("[!.]*/**/*.xml", "doc/**/*.xsl"),
    ),
    Parser(
        name="libtiff",
        package="tiff",
        is_held_out=False,
        configure_command="cmake -GNinja -B configured "
        + " ".join(
            f"-D{option}=OFF"
            for option in "jpeg old-jpeg jpeg12 jbig lerc lzma zstd webp libdeflate cxx tiff-tools"
            " tiff-tests tiff-contrib tiff-docs".split()
        ),
        source_pattern="libtiff/tif_*.c",
        excluded_sources="win32",
        include_directories=("libtiff", "configured/libtiff"),
        link_flags=("-lz", "-lm"),
        small_seed=make_tiff(),
        read_corpus=read_files("test/images/*.tif*"),
    ),
    Parser(
        name="sqlite",
        package="sqlite3",
        is_held_out=False,
        configure_command="./configure --disable-tcl --disable-readline && make sqlite3.c",
        source_pattern="sqlite3.c",
        include_directories=(".",),
        defines=("-DSQLITE_THREADSAFE=0", "-DSQLITE_TEMP_STORE=3", "-DSQLITE_OMIT_LOAD_EXTENSION"),
        link_flags=("-lm",),
        small_seed=b"CREATE TABLE t(a);\nINSERT INTO t VALUES(1);\nSELECT a FROM t;\n",
        read_corpus=read_sql_tests,
    ),
    Parser(
        name="libyaml",
        package="libyaml",
        is_held_out=True,
        source_pattern="src/*.c",
        include_directories=("include",),
        defines=(
            '-DYAML_VERSION_STRING=""',
            *(f"-DYAML_VERSION_{part}=0" for part in ("MAJOR", "MINOR", "PATCH")),
        ),
        small_seed=b"a: [1, b]\n",
        read_corpus=read_files("examples/*.yaml", "regression-inputs/*"),
    ),
    Parser(
        name="cmark",
        package="cmark",
        is_held_out=True,
        configure_command="cmake -GNinja -B configured -DCMARK_TESTS=OFF",
        source_pattern="src/*.c",
        excluded_sources="^main",
        include_directories=("src", "configured/src"),
        small_seed=b"# Title\n\nSome *text*.\n",
        read_corpus=read_files("bench/samples/*.md"),
    ),
    Parser(
        name="pcre2",
        package="pcre2",
        is_held_out=True,
        configure_command="cd src && cp config.h.generic config.h && cp pcre2.h.generic pcre2.h"
        " && cp pcre2_chartables.c.dist pcre2_chartables.c",
        source_pattern="src/pcre2_*.c",
        excluded_sources="dftables|fuzz|jit_(match|misc|test)|printint|ucptables|dfa|convert",
        include_directories=("src",),
        defines=("-DHAVE_CONFIG_H", "-DPCRE2_CODE_UNIT_WIDTH=8", "-DSUPPORT_UNICODE"),
        small_seed=b"a(b|c)*d\nabcd",
        read_corpus=read_regex_tests,
    ),
    Parser(
        name="libarchive",
        package="libarchive",
        is_held_out=True,
        configure_command="./configure --disable-acl --disable-xattr --disable-dependency-tracking "
        + format_without_flags("bz2lib libb2 iconv lz4 zstd lzma cng openssl xml2 expat"),
        source_pattern="libarchive/*.c",
        excluded_sources="write|disk|windows|extract|match",
        include_directories=(".", "libarchive"),
        defines=("-DHAVE_CONFIG_H",),
        link_flags=("-lz",),
        small_seed=make_tar(),
        read_corpus=read_uuencoded_archives,
    ),
]
