"""What a render pays for its fonts: loading, drawing a glyph anew, finding it cached, and memory.

    python benchmarks/glyph_cache.py [FONT_OR_FOLDER]... [--lines 20000]

Run it twice on new fonts: the first run audits them.
"""

import random
import resource
import time
from pathlib import Path

import click

from synthtext_zh.glyphs import FontSet, charset


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--lines", default=20_000)
@click.option("--size", default=64)
def main(paths: tuple[Path, ...], lines: int, size: int) -> None:
    start = time.process_time()
    fonts = FontSet.load(paths)
    print(f"load: {len(fonts.faces)} faces in {time.process_time() - start:.3f} s")
    rng, common = random.Random(0), charset("gb2312")
    faces = rng.choices([face for face in fonts.faces if face.chinese], k=lines)
    wanted = [(face, char) for face in faces for char in rng.sample(common, 5) if face.covers(char)]
    wanted = list(dict.fromkeys(wanted))
    for name, batch in (("miss", wanted), ("hit", wanted[-1000:] * 100)):
        start = time.process_time()
        for face, char in batch:
            face.glyph(char, size)
        print(f"{name}: {(time.process_time() - start) / len(batch) * 1e6:.2f} microseconds a glyph")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    main()
