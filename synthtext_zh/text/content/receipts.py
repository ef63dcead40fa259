"""The words of a receipt. Money is counted in fen, so that the sums are exact."""

from typing import NamedTuple

from ..lines import LineWriter
from .documents import Field

_QUANTITIES = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 6, 12)
_DISCOUNTED = 0.4  # share of receipts
_MAX_DISCOUNT = 0.2  # of the total
_PAID_IN_CASH = 0.4
_BANKNOTES_FEN = (1000, 5000, 10_000)
_COLUMNS = (("品名", "数量", "单价", "金额"), ("商品名称", "数量", "单价", "小计"), ("项目", "数量", "价格", "金额"))


class Item(NamedTuple):
    name: str
    quantity: str
    unit_price: str
    amount: str


class Receipt(NamedTuple):
    shop: str
    caption: str  # what kind of slip it is
    header: tuple[str, ...]  # number, time, cashier
    columns: Item  # the captions over the items
    items: tuple[Item, ...]
    totals: tuple[Field, ...]  # the sum first; then any discount and what is due; what was paid; any change
    footer: tuple[str, ...]


def receipt(writer: LineWriter, item_count: int, max_chars: int) -> Receipt:
    """A user's own text gives the shop, the items' names and the footer. The numbers and their captions stay."""
    topic, rng = writer.topic("receipts"), writer.rng
    items, total = [], 0
    for _ in range(item_count):
        name = writer.field("title", topic.phrase("item", max_chars), max_chars)
        quantity, price = rng.choice(_QUANTITIES), round(float(topic.any("unit_price")) * 100)
        items.append(Item(name, *map(writer.verbatim, (str(quantity), _yuan(price), _yuan(quantity * price)))))
        total += quantity * price

    totals, due = [(rng.choice(["合计", "总计", "合计金额"]), total)], total
    if rng.random() < _DISCOUNTED and (discount := int(total * rng.uniform(0, _MAX_DISCOUNT)) // 10 * 10):
        due -= discount
        totals += [("优惠", discount), ("应收", due)]
    if rng.random() < _PAID_IN_CASH:
        banknote = rng.choice(_BANKNOTES_FEN)
        paid = (due // banknote + 1) * banknote
        totals += [("现金", paid), ("找零", paid - due)]
    else:
        totals.append((topic.any("payment"), due))

    return Receipt(
        shop=writer.field("title", topic.phrase("shop", max_chars), max_chars),
        caption=writer.verbatim(topic.phrase("caption", max_chars)[:max_chars]),
        header=tuple(writer.verbatim(line) for line in topic.each("header") if len(line) <= max_chars),
        columns=Item(*map(writer.verbatim, rng.choice(_COLUMNS))),
        items=tuple(items),
        totals=tuple(Field(writer.verbatim(label), writer.verbatim(_yuan(fen))) for label, fen in totals),
        footer=tuple(writer.field("detail", line, max_chars) for line in topic.each("footer")),
    )


def _yuan(fen: int) -> str:
    return f"{fen // 100}.{fen % 100:02d}"
