"""Write the surfaces of the bundled street photographs. Run it after a change to them, or to how surfaces are found.

python benchmarks/bundle_surfaces.py
"""

from zipfile import ZipFile, ZipInfo

from synthtext_zh.backgrounds.backgrounds import bundled_places
from synthtext_zh.backgrounds.listing import list_backgrounds
from synthtext_zh.backgrounds.settings import BackgroundSettings
from synthtext_zh.backgrounds.sources import BUNDLED_SURFACES

if __name__ == "__main__":
    settings = BackgroundSettings()
    with ZipFile(BUNDLED_SURFACES, "w") as archive:
        for place in bundled_places(list_backgrounds(BUNDLED_SURFACES.parent)[0]):
            archive.writestr(ZipInfo(place.surfaces_key(settings)), place.find_surfaces(settings).to_bytes())
