"""The LMDB of line crops that CRNN, PARSeq and their kin train on."""

import shutil
from collections.abc import Iterator
from itertools import islice

from ...errors import InputError, require
from .format import Format, Picture, Target
from .paddle import write_dictionary

_BATCH = 2000  # crops a transaction


def _convert(picture: Picture, target: Target) -> list[tuple[bytes, str]]:
    return [(picture.crop(place), instance.text) for place, instance in enumerate(picture.instances)]


def _collect(rows: Iterator[tuple[bytes, str]], target: Target) -> None:
    lmdb = require("lmdb", "export")
    count = 0
    try:
        with lmdb.open(bytes(target.folder), lock=False, sync=False) as database:
            while batch := list(islice(rows, _BATCH)):
                # The map must be sized ahead, and on some systems takes its full size on disk.
                used = database.info()["last_pgno"] * database.stat()["psize"]
                database.set_mapsize(used + sum(2 * len(jpeg) + 65536 for jpeg, _ in batch) + (1 << 24))
                with database.begin(write=True) as transaction:
                    for jpeg, text in batch:
                        count += 1
                        transaction.put(b"image-%09d" % count, jpeg)
                        transaction.put(b"label-%09d" % count, text.encode())
            with database.begin(write=True) as transaction:  # last, so that a cut-off export cannot pass for whole
                transaction.put(b"num-samples", b"%d" % count)
            database.sync(True)
    except lmdb.Error as error:
        free = shutil.disk_usage(target.folder).free
        raise InputError(f"{target.folder}: {error} ({free / 1e6:,.0f} MB of disk is free)") from error


FORMAT = Format(_convert, _collect, write_dictionary)
