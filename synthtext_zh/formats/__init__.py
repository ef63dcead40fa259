"""Other people's formats: `readers` for labelled real pictures, `exports` for our samples."""

from .readers import LabelledImage, read_labelled

__all__ = ["LabelledImage", "read_labelled"]
