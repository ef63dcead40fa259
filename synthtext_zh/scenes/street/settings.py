"""The recipe's `street` table. docs/recipes.md explains it."""

from ...settings import Settings, Share


class StreetSettings(Settings):
    close_ups: Share = 0.0
    off_frame: Share = 0.0
    behind: Share = 0.6
    malls: Share = 0.25
    spread: Share = 0.0
    led: Share = 0.3
