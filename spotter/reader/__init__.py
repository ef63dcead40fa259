"""The line reader: a BLSTM trained with CTC, searched by token passing for any keyword.

    ReaderFinder(keywords, *, reader=None, detector=None, lines=False, lm=None, order=2, device=None)

`reader` and `detector` are model files (None: the shipped ones), `lines` says that the images are single text lines,
and `lm` is a text file for a character model of `order`. It lives in `finder`, which imports torch only when it meets
an image that is not in the cache. The command is `cli.train_reader`.
"""
