"""Keeps every file that a fuzzer adds to its corpus directory.

libFuzzer deletes an input when it finds a smaller equivalent, and AFL++ rewrites one when it trims
it, so the final directory dates coverage too late. A hard link keeps the first version and its
modification time."""

import contextlib
import ctypes
import os
import select
import struct
import threading

IN_CLOSE_WRITE, IN_MOVED_TO = 0x8, 0x80
EVENT_HEADER = struct.Struct("iIII")
POLL_SECONDS = 0.05


def link_file(directory, name, output_directory):
    # Hidden files are the temporary files of atomic writes, and engines' metadata.
    if not name.startswith(".") and (directory / name).is_file():
        with contextlib.suppress(FileExistsError, FileNotFoundError):
            os.link(directory / name, output_directory / name)


def link_all_files(directory, output_directory):
    for name in os.listdir(directory):
        link_file(directory, name, output_directory)


def parse_event_names(events):
    offset = 0
    while offset < len(events):
        *_, name_size = EVENT_HEADER.unpack_from(events, offset)
        offset += EVENT_HEADER.size + name_size
        yield os.fsdecode(events[offset - name_size:offset].rstrip(b"\0"))


def watch_directory(directory, output_directory, inotify, stopped):
    libc, mask = ctypes.CDLL(None), IN_CLOSE_WRITE | IN_MOVED_TO
    # AFL++ creates the directory itself.
    while libc.inotify_add_watch(inotify, os.fsencode(directory), mask) < 0:
        if stopped.wait(POLL_SECONDS):
            return
    link_all_files(directory, output_directory)
    while not stopped.is_set():
        if select.select([inotify], [], [], POLL_SECONDS)[0]:
            for name in parse_event_names(os.read(inotify, 1 << 16)):
                link_file(directory, name, output_directory)


@contextlib.contextmanager
def record_corpus(directory, output_directory):
    """Links each file that appears in `directory` during the block into `output_directory`."""
    output_directory.mkdir()
    inotify = ctypes.CDLL(None, use_errno=True).inotify_init1(os.O_CLOEXEC)
    if inotify < 0:
        raise OSError(ctypes.get_errno(), "inotify_init1 failed")
    stopped = threading.Event()
    arguments = (directory, output_directory, inotify, stopped)
    thread = threading.Thread(target=watch_directory, args=arguments)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
        os.close(inotify)
    link_all_files(directory, output_directory)
