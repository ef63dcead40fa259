"""If this fails, run benchmarks/bundle_surfaces.py."""

from zipfile import ZipFile

import numpy as np

from synthtext_zh.backgrounds.backgrounds import bundled_places
from synthtext_zh.backgrounds.listing import list_backgrounds
from synthtext_zh.backgrounds.settings import BackgroundSettings
from synthtext_zh.backgrounds.sources import BUNDLED_SURFACES


def test_the_bundled_surfaces_are_those_that_would_be_found():
    settings, places = BackgroundSettings(), bundled_places(list_backgrounds(BUNDLED_SURFACES.parent)[0])
    with ZipFile(BUNDLED_SURFACES) as archive:
        assert set(archive.namelist()) == {place.surfaces_key(settings) for place in places}
    for place in places:
        kept, found = place.surfaces(settings), place.find_surfaces(settings)
        # Another processor may round a few cells differently.
        assert np.mean(kept.regions == found.regions) > 0.98
        assert np.mean((kept.patches > 0) == (found.patches > 0)) > 0.98
