import pytest

from svwcore import InputError

TREE = {"d/ham/1.txt": "Hi. Bye.", "d/spam/a/2.md": "Win. Go.", "d/spam/.DS_Store": b"\xff", "d/.git/x": "No."}
ROWS = [("Hi.", "ham"), ("Bye.", "ham"), ("Win.", "spam"), ("Go.", "spam")]


@pytest.mark.parametrize("paths", [["d"], ["d/"], ["d/ham", "d/spam/"], ["ham=d/ham/1.txt", "spam=d/spam/a"]])
def test_directory_name_becomes_label(read_dataset, paths):
    result = read_dataset(TREE, *paths, for_training=True)
    assert (result.rows, result.warnings) == (ROWS, [])


@pytest.mark.parametrize("paths", [["my dätä"], ["my dätä/ham.txt", "my dätä/spam.md"]])
def test_filename_becomes_label(read_dataset, paths):
    files = {"my dätä/ham.txt": "Hi. Bye.", "my dätä/spam.md": "Win. Go."}
    assert read_dataset(files, *paths, for_training=True).rows == ROWS


def test_label_column_overrides_filename_but_not_explicit_label(read_dataset):
    files = {"d/train.csv": "text,label\nA,a\nB,b\n", "d/test.csv": "text,label\nC,a\nD,b\n"}
    assert read_dataset(files, "d", for_training=True).labels == ["a", "b", "a", "b"]
    assert read_dataset(files, "z=d/train.csv").labels == ["z", "z"]


@pytest.mark.parametrize(("name", "content"), [("d/unlabelled.csv", "text\nC\nD\n"), ("d/notes.md", "To do. Soon.")])
def test_unlabelled_file_among_labelled_files_raises_input_error(read_dataset, name, content):
    with pytest.raises(InputError, match=r"has no labels, unlike d.all\.csv"):
        read_dataset({"d/all.csv": "text,label\nA,a\nB,b\n", name: content}, "d", for_training=True)


def test_existing_path_may_contain_equals_sign(read_dataset):
    assert read_dataset({"year=2020/a.txt": "Go."}).rows == [("Go.", "a")]


def test_model_classes_disambiguate_directories(read_dataset, stub_model):
    files = {"x/Spoken/1.txt": "Yeah.", "y/written/1.txt": "Run."}
    assert read_dataset(files, "x/Spoken", model=stub_model).labels == ["spoken"]
    assert read_dataset(files, "x", "y", model=stub_model).labels == ["spoken", "written"]


def test_skipped_paths_log_warnings(read_dataset, project):
    project.write({"d/README.md": "About.", "d/ham/a.png": b"\xff", "d/ham/empty.txt": "", "d/new/.keep": ""})
    (project.directory / "d/ham/loop").symlink_to(".")
    (project.directory / "d/ham/self").symlink_to("self")
    result = read_dataset(TREE, "d")
    assert result.rows == ROWS
    assert [warning.rpartition("(")[2].replace("\\", "/") for warning in result.warnings] == [
        *("d/README.md)", "d/ham/a.png)", "d/ham/self)", "d/new)", "d/ham/empty.txt)")
    ]


def test_duplicate_path_is_read_once(read_dataset):
    result = read_dataset({"a.csv": "text,label\nGo,a\n"}, "a.csv", "./a.csv")
    assert (result.rows, result.warnings) == ([("Go", "a")], ["skipped 1 duplicate path (./a.csv)"])


@pytest.mark.parametrize(
    ("names", "paths", "message"),
    [
        (["train.txt", "my_test.txt"], [], "the classes would be 'my_test' and 'train'"),
        (["d/train/a/1", "d/train/b/1", "d/test/a/1", "d/test/b/1"], ["d"], "the classes would be 'test' and 'train'"),
        (["x/a/1", "x/b/1", "y/a/1", "y/b/1"], ["x", "y"], "either could be the classes"),
        (["ham/1", "ham/2", "spam/3", "spam/4"], [], "either the files or the directories could be the classes"),
        (["rt.pos", "rt.neg"], [], "every text has the label 'rt'.* LABEL=PATH"),
        (["d/1.txt", "d/new/2.txt"], ["a=d", "b=d/new"], "2.txt is in two classes, 'a' and 'b'"),
        (["d/a.png"], ["d"], "no data files or documents in this directory"),
    ],
)
def test_ambiguous_inferred_labels_raise_input_error(read_dataset, names, paths, message):
    with pytest.raises(InputError, match=message):
        read_dataset(dict.fromkeys(names, "Go. Stop."), *paths, for_training=True)


@pytest.mark.parametrize(
    ("names", "paths", "classes"),
    [
        (["train.txt", "bus.txt"], [], {"train", "bus"}),
        (["train.txt", "test.txt"], ["train=train.txt", "test=test.txt"], {"train", "test"}),
        (["train/a.txt", "train/b.txt", "test/a.txt", "test/b.txt"], [], {"a", "b"}),
    ],
)
def test_unambiguous_inferred_labels_are_accepted(read_dataset, names, paths, classes):
    assert set(read_dataset(dict.fromkeys(names, "Go. Stop."), *paths, for_training=True).labels) == classes
