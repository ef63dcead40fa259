"""The words of an advert, all about one product."""

from typing import Literal

from ..lines import MAX_FIELD_CHARS, LineWriter
from ..source import Role

Part = Literal[
    "headline", "product", "brand", "selling_point", "offer", "badge", "small_print", "watermark", "old_price",
    "latin_brand", "latin_headline", "description", "contents", "price", "web_address", "any_latin", "directions",
    "key",
]  # fmt: skip

_OLD_PRICE_TIMES = (1.2, 3.0)
_PHRASES: dict[Part, tuple[Role, str]] = {  # the role of each part that is a phrase, and its slot
    "headline": ("title", "banner"),  # 深层补水
    "product": ("title", "product_name"),  # 玻尿酸保湿面膜
    "selling_point": ("detail", "selling_point"),
    "offer": ("detail", "deal"),  # 买二送一
    "badge": ("tag", "badge"),  # 包邮
    "small_print": ("detail", "small_print"),
    "watermark": ("watermark", "shop_mark"),
    "latin_headline": ("latin", "cased_terms"),
    "description": ("latin", "description"),
    "directions": ("latin", "directions"),  # the long lines of small print on a package
    "key": ("latin", "key_cap"),
    "contents": ("latin", "contents"),  # 250ml
    "web_address": ("latin", "shop_address"),
}


class AdvertText:
    def __init__(self, writer: LineWriter) -> None:
        self._writer, self._topic = writer, writer.topic("adverts")
        self.trade = self._topic.name  # such as "skin_care": a table of the file adverts.toml

    def line(self, part: Part, max_chars: int = MAX_FIELD_CHARS) -> str:
        """New text for this part of the advert. The brands and the price stay the same."""
        role, suggestion = self._suggestion(part, max_chars)
        return self._writer.field(role, suggestion, max_chars, fixed=part == "brand")

    def _suggestion(self, part: Part, max_chars: int) -> tuple[Role, str]:
        topic = self._topic
        if part in _PHRASES:
            role, slot = _PHRASES[part]
            phrase = topic.phrase(slot, max_chars)
            return role, phrase if len(phrase) <= max_chars or role == "latin" else ""  # half a phrase reads oddly
        if part == "any_latin":
            return "latin", ""
        if part in ("brand", "latin_brand"):
            return "title" if part == "brand" else "latin", topic.kept(part)
        yuan, price = topic.kept("currency"), topic.kept("cost")
        if part == "price":
            return "latin", yuan + price
        old_price = int(float(price) * self._writer.rng.uniform(*_OLD_PRICE_TIMES)) + 1
        return "price", f"{topic.any('old_price_name')}{yuan}{old_price}"
