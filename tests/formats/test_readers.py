import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthtext_zh import InputError
from synthtext_zh.formats import read_labelled
from synthtext_zh.geometry import signed_area

QUAD = [[10, 10], [90, 10], [90, 30], [10, 30]]
FLAT = "10,10,90,10,90,30,10,30"
BOXES = [{"points": QUAD, "transcription": "面,馆"}, {"points": QUAD, "transcription": "*"}]
LINES = [
    {"points": [10, 10, 90, 10, 90, 30, 10, 30], "transcription": text, "ignore": ignore}
    for text, ignore in (("面,馆", 0), ("难", 1))
]
# The picture, the label file and its content.
WITH_BOXES = {
    "mtwi": ("image_train/a_!!0.jpg.jpg", "txt_train/a_!!0.jpg.txt", f"90.0,30,90,10,10,10,10,30,面,馆\n{FLAT},###"),
    "rctw": ("image_0.JPG", "image_0.txt", f'\ufeff{FLAT},0,"面,馆"\r\n{FLAT},1,"难"\r\n'),
    "icdar": ("images/img_1.jpg", "gt/gt_img_1.txt", f"{FLAT},面,馆\n{FLAT},###"),
    "rects": ("img/招牌.jpg", "gt/招牌.json", json.dumps({"chars": [], "lines": LINES})),
    "paddle": ("images/a b.png", "Label.txt", f"images\\a b.png\t{json.dumps(BOXES)}"),
}
WITHOUT_BOXES = {
    "list": ("images/1.png", "labels.tsv", "path\ttext\nimages/1.png\tA MOVE\n"),
    "quoted list": ("images/1.png", "labels.tsv", '"images/1.png"\t"A MOVE"\n'),
    "moved list": ("images/1.png", "labels.txt", "D:\\data\\images\\1.png\tA MOVE\n"),
    "iam": ("lines/a01/a01-0/a01-0-00.png", "ascii/lines.txt", "# a\na01-0-00 err 154 19 408 746 1661 89 A|MOVE"),
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def miniature(folder, picture, label, content):
    return write(folder, {picture: "", label: content, "README.txt": "Notes, 2018", "._a.txt": b"\0\5"})


@pytest.mark.parametrize("layout", WITH_BOXES.values(), ids=WITH_BOXES)
def test_layouts_with_boxes(tmp_path, layout):
    (image,) = read_labelled(miniature(tmp_path, *layout))
    assert (image.path, image.texts, len(image.ignore)) == (tmp_path / layout[0], ("面,馆",), 1)
    assert image.polygons[0].dtype == np.float32
    assert image.polygons[0].tolist() == QUAD


@pytest.mark.parametrize("layout", WITHOUT_BOXES.values(), ids=WITHOUT_BOXES)
def test_layouts_without_boxes(tmp_path, layout):
    (image,) = read_labelled(miniature(tmp_path, *layout))
    assert (image.path, image.texts, image.polygons) == (tmp_path / layout[0], ("A MOVE",), None)


def test_one_list_can_be_chosen_among_several(tmp_path):
    write(tmp_path, {"a.jpg": "", "b.jpg": "", "train.txt": "a.jpg\t甲\na.jpg\t乙", "val.txt": "b.jpg\t丙"})
    assert [image.texts for image in read_labelled(tmp_path / "train.txt")] == [("甲", "乙")]
    assert [image.texts for image in read_labelled(tmp_path)] == [("甲", "乙"), ("丙",)]


def test_pictures_of_one_name_get_the_labels_of_their_own_split(tmp_path):
    for split in ("train", "test"):
        write(tmp_path, {f"image_{split}/1.jpg": "", f"txt_{split}/1.txt": f"{FLAT},{split}"})
    assert [(i.path.parent.name, *i.texts) for i in read_labelled(tmp_path)] == [
        ("image_test", "test"),
        ("image_train", "train"),
    ]


def test_numbered_pictures_come_in_the_order_of_their_numbers(tmp_path):
    for number in (10, 2):
        write(tmp_path, {f"img_{number}.jpg": "", f"gt_img_{number}.txt": f"{FLAT},{number}"})
    assert [image.texts for image in read_labelled(tmp_path)] == [("2",), ("10",)]


def test_an_empty_label_is_a_picture_without_text_and_a_lone_label_is_reported(tmp_path, caplog):
    write(tmp_path, {"a.jpg": "", "a.txt": f"{FLAT},字", "b.jpg": "", "b.txt": "", "c.txt": f"{FLAT},字", "d.jpg": ""})
    assert [image.texts for image in read_labelled(tmp_path)] == [("字",), ()]
    assert "c.txt" in caplog.text


@pytest.mark.parametrize(
    ("label", "content", "message"),
    [
        ("a.txt", "1,2,3,4,字", r"a\.txt:1: "),
        ("a.txt", f'{FLAT},0,"甲"\n{FLAT},0,"乙"\n{FLAT},丙', r"a\.txt:3: "),
        ("a.txt", f"{FLAT},0,甲\n{FLAT},1,###", r"a\.txt:1: .*quotes"),
        ("a.json", '{"lines": [\n{"points": }', r"a\.json:2: not valid JSON"),
        ("a.json", '{"lines": [{"points": [1], "transcription": ""}]}', r"a\.json: lines: box 1"),
        ("l.txt", f'a.jpg\t{json.dumps(BOXES)}\n\na.jpg\t[{{"points"', r"l\.txt:3: not valid JSON"),
        ("l.txt", "a.jpg\t甲\nb.jpg\t乙", r"l\.txt:2: no picture 'b\.jpg'"),
        ("l.txt", "a.jpg\t甲\na.jpg 乙", r"l\.txt:2: expected"),
        ("l.txt", "a.jpg\t甲\t0.9", r"l\.txt:1: more than two columns"),
        ("lines.txt", "a ok 1 2 3 4 5 6 A\nb ok 1 B", r"lines\.txt:2: "),
        ("l.txt", b"\xff\0\1", r"l\.txt: not text"),
        ("l.txt", "notes", "found no labelled pictures"),
    ],
)
def test_a_fault_is_named_by_file_and_line(tmp_path, label, content, message):
    with pytest.raises(InputError, match=message):
        read_labelled(write(tmp_path, {"a.jpg": "", label: content}))


SPLINTERS = [b"", b"\t", b"\n", b",", b'"', b"[" * 5000, b"{}", b"null", b"NaN", b"-", b"9" * 5000, b"/", b"\\ud800"]
SPLICES = st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SPLINTERS) | st.binary(max_size=4))


@settings(max_examples=600)
@given(st.sampled_from([*WITH_BOXES.values(), *WITHOUT_BOXES.values()]), st.lists(SPLICES, min_size=1, max_size=3))
def test_any_damage_gives_sound_labels_or_one_line(layout, splices):
    picture, label, content = layout
    data = content.encode()
    for place, removed, inserted in splices:
        at = int(place * len(data))
        data = data[:at] + inserted + data[at + removed :]
    with tempfile.TemporaryDirectory() as folder:
        try:
            images = read_labelled(miniature(Path(folder), picture, label, data))
        except InputError as error:
            assert "\n" not in str(error)
            return
    for image in images:
        assert all(text.strip().encode() for text in image.texts)
        if image.polygons is not None:
            assert len(image.polygons) == len(image.texts)
            assert all(len(polygon) % 2 == 0 and signed_area(polygon) > 0 for polygon in image.polygons)


def test_labels_of_a_split_without_pictures_do_not_take_those_of_another(tmp_path):
    files = {"train_images/img_1.jpg": "", "train_gt/gt_img_1.txt": f"{FLAT},train", "captions/img_1.txt": "A shop"}
    write(tmp_path, files | {"test_gt/gt_img_1.txt": f"{FLAT},test"})
    assert [image.texts for image in read_labelled(tmp_path)] == [("train",)]
    (tmp_path / "train_images").rename(tmp_path / "images")
    with pytest.raises(InputError, match=r"img_1\.jpg: could be labelled by .*test_gt.* or .*train_gt"):
        read_labelled(tmp_path)


def test_a_caption_or_a_second_copy_is_no_rival_to_a_label(tmp_path):
    write(tmp_path / "a", {"img/1.jpg": "", "img/1.txt": "A shop", "gt/1.txt": f"{FLAT},字", "old/1.txt": f"{FLAT},字"})
    assert [image.texts for image in read_labelled(tmp_path / "a")] == [("字",)]
    labels = {f"{f}/1.json": json.dumps({"lines": LINES}, ensure_ascii=f == "gt") for f in ("gt", "gt_unicode")}
    write(tmp_path / "b", {"img/1.jpg": ""} | labels)
    assert [image.texts for image in read_labelled(tmp_path / "b")] == [("面,馆",)]


def test_a_caption_of_two_pictures_is_no_fault(tmp_path):
    write(tmp_path, {"a.jpg": "", "a.png": "", "a.txt": "A shop", "list.txt": "a.jpg\t甲"})
    assert [image.texts for image in read_labelled(tmp_path)] == [("甲",)]
