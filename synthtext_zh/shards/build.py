"""Rendering a set into shards: in parallel, resumably, and to the same bytes however the work is divided."""

import errno
import math
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from ..errors import InputError
from ..files.parallel import Executor, LocalPool, Progress, one_thread, unwatched
from .claim import Part, claim, folder_lock
from .columns import Batch, pack
from .manifest import DamageError, Manifest, shard_name, shard_numbers
from .reader import shard_file, written_shards
from .tally import Tally
from .verify import examine
from .writer import write_shard

if TYPE_CHECKING:
    from ..render import Renderer

_JOB_PIXELS = 16 * 800 * 600  # about a tenth of a second's work
_JOB_LINES = 128  # the same in bare line crops
_JOB_PICTURES = 64  # at most, however small they are
_MIN_JOBS_PER_WORKER = 12
_SMALLEST_SHOWN_BYTES = 100_000
_TRIAL = 24  # samples from which the need of disk is estimated
_WHOLE = Part()


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest  # `finished` is false while other parts are outstanding
    tally: Tally  # of this part's shards, old and new
    rendered: int  # samples that this call made


def build(
    folder: Path,
    renderer: "Renderer",
    executor: Executor | None = None,
    part: Part = _WHOLE,
    progress: Progress = unwatched,
) -> Outcome:
    """Bring `folder` to `renderer.recipe.count` samples, rendering only the shards that are missing or damaged."""
    executor = executor or LocalPool()
    wanted = Manifest.of(renderer.recipe, renderer.seed, renderer.fingerprints)
    if wanted.count < renderer.images_for_coverage:
        raise InputError(
            f"count: {wanted.count} images cannot give the coverage asked for: "
            f"use --count {renderer.images_for_coverage} or more, or lower coverage.times"
        )
    with one_thread(), claim(folder, wanted, part) as manifest:
        tally, todo = _check_existing(folder, manifest, part, executor, progress)
        kept = tally.images
        if todo:
            _render(folder, renderer, manifest, todo, executor, tally, progress)
        return Outcome(_write_final_manifest(folder, manifest), tally, tally.images - kept)


def _check_existing(
    folder: Path, manifest: Manifest, part: Part, executor: Executor, progress: Progress
) -> tuple[Tally, list[int]]:
    """What this part's sound shards hold, and the numbers of its others."""
    mine = part.shards(manifest)
    for scratch in folder.glob(".shard-*.h5.*.part"):
        if int(scratch.name.removeprefix(".shard-").partition(".")[0]) in mine:
            scratch.unlink()
    tallies = {number: Tally() for number in shard_numbers(folder) if number in mine}
    shards = [(shard_file(folder, manifest, number), manifest.span(number)) for number in tallies]
    if shards:
        with progress("Checking", sum(len(span) for _, span in shards)) as advance:
            for finding in examine(shards, executor.local_workers):
                if finding.foreign:
                    raise InputError(finding.faults[0])
                tallies[finding.span.start // manifest.shard_size].add(finding.tally)
                advance(len(finding.span))
    total, todo = Tally(), []
    for number in mine:
        if number in tallies and tallies[number].images == len(manifest.span(number)):
            total.add(tallies[number])
        else:
            todo.append(number)
    return total, todo


def _render(
    folder: Path,
    renderer: "Renderer",
    manifest: Manifest,
    todo: list[int],
    executor: Executor,
    tally: Tally,
    progress: Progress,
) -> None:
    total = sum(len(manifest.span(number)) for number in todo)
    step = _job_size(manifest, total, executor)
    jobs = (span[i : i + step] for span in map(manifest.span, todo) for i in range(0, len(span), step))
    work = partial(_render_job, renderer, manifest.package_version, manifest.fingerprints)
    with closing(executor.map(work, jobs)) as results, progress("Rendering", total) as advance:

        def counted() -> Iterator[Batch]:
            for batch in results:
                tally.add(batch.tally)
                advance(batch.tally.images)
                yield batch

        batches = counted()
        trial = list(_take(batches, min(_TRIAL, total)))
        advance(0, _check_disk(folder, manifest, trial, total))
        with folder_lock(folder):  # only now, so that a run that is refused leaves a finished set finished
            manifest.write(folder)
        batches = chain(trial, batches)
        for number in todo:
            try:
                write_shard(folder, manifest, number, _take(batches, len(manifest.span(number))))
            except OSError as error:
                if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                raise InputError(
                    f"{folder / shard_name(number)}: {error.strerror}: make room and run the same command to carry on"
                ) from error


def _job_size(manifest: Manifest, total: int, executor: Executor) -> int:
    """Samples a job: enough to hide the cost of handing it out, few enough to keep every worker busy to the end."""
    pictures = min(_JOB_PICTURES, _JOB_PIXELS // math.prod(manifest.recipe["size"]))
    usual = _JOB_LINES if manifest.bare_lines else pictures
    return max(1, min(usual * executor.grain, total // (_MIN_JOBS_PER_WORKER * executor.workers)))


def _render_job(renderer: "Renderer", version: str, fingerprints: dict[str, str], span: range) -> Batch:
    if version != __version__:
        raise InputError(f"a worker has synthtext-zh {__version__}, not {version}: install one version everywhere")
    try:
        seen = renderer.fingerprints  # in a new process, this loads the assets
    except (InputError, OSError) as error:
        raise InputError(f"a worker needs the assets on shared storage, at the same path: {error}") from error
    if changed := [asset for asset, value in fingerprints.items() if seen.get(asset) != value]:
        raise InputError(
            f"a worker sees other {' and '.join(changed)} than this process: "
            "keep them on shared storage, at the same path and unchanged"
        )
    return pack(list(renderer.render_many(span)), span.start)


def _take(batches: Iterator[Batch], samples: int) -> Iterator[Batch]:
    while samples > 0:
        batch = next(batches)
        samples -= batch.tally.images
        yield batch


def _check_disk(folder: Path, manifest: Manifest, trial: list[Batch], total: int) -> str:
    each = sum(batch.nbytes for batch in trial) / sum(batch.tally.images for batch in trial)
    need = each * total
    spool_bytes = each * min(total, manifest.shard_size)  # a shard is spooled before it is written
    free = shutil.disk_usage(folder).free
    if need + spool_bytes > free:
        raise InputError(
            f"{folder}: {total:,} images need about {_amount(need + spool_bytes)} of disk and {_amount(free)} is "
            "free: make room, or lower --count"
        )
    return f"This needs about {_amount(max(need, _SMALLEST_SHOWN_BYTES))} of disk; {_amount(free)} is free."


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def _write_final_manifest(folder: Path, manifest: Manifest) -> Manifest:
    """Write the manifest, as finished if the shards of every part are there."""
    with folder_lock(folder):
        if set(manifest.shards) <= set(shard_numbers(folder)):
            with suppress(DamageError):  # in a shard that is another part's to rebuild
                held = sum(len(span) for _, span in written_shards(folder, manifest))
                manifest = manifest.resized(manifest.count, finished=held == manifest.count)
        manifest.write(folder)
    return manifest
