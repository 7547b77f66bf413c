from openprogram import ProgramError
from openprogram.agentic_programming.testing import raises
from workflows.tidy_folder import tidy_folder


def with_disk(monkeypatch, *paths, approved=True):
    """Stands a dict of contents by path in for the folder "in"."""
    disk = {f"in/{path}": path for path in paths}

    def list_entries(folder):
        below = [path.removeprefix(f"{folder}/").partition("/") for path in disk if path.startswith(f"{folder}/")]
        return [{"name": name, "kind": "directory" if slash else "file"} for name, slash, _ in below]

    def move(source, destination):
        if source not in disk or destination in disk:
            return "Error: it cannot be moved."
        disk[destination] = disk.pop(source)
        return "Moved."

    def write(path, content, mode):
        disk[path] = content
        return "Wrote."

    monkeypatch.setattr("workflows.tidy_folder.steps.planning.list_entries", list_entries)
    for name, fake in {"move": move, "write": write, "read_text": disk.get, "approve": lambda *_: approved}.items():
        monkeypatch.setattr(f"workflows.tidy_folder.steps.moving.{name}", fake)
    return disk


def undo_list(disk):
    return next(path for path in disk if "tidy-undo" in path)


def test_files_are_sorted_without_overwriting_and_can_be_put_back(monkeypatch):
    disk = with_disk(monkeypatch, "a.PNG", "images/A.png", "notes.pdf", "main.rs")
    before = dict(disk)
    assert "Moved 2 of 2 files." in tidy_folder("in")
    assert set(disk) - {undo_list(disk)} == {
        "in/images/a (2).PNG",
        "in/images/A.png",
        "in/Documents/notes.pdf",
        "in/main.rs",
    }
    assert tidy_folder("in") == "There is nothing to tidy."
    tidy_folder(undo_list(disk))
    del disk[undo_list(disk)]
    assert disk == before


def test_a_refusal_changes_nothing(monkeypatch):
    disk = with_disk(monkeypatch, "a.png", approved=False)
    assert tidy_folder("in") == "Nothing was moved."
    assert list(disk) == ["in/a.png"]


def test_nothing_moves_without_an_undo_list(monkeypatch):
    disk = with_disk(monkeypatch, "a.png")
    monkeypatch.setattr("workflows.tidy_folder.steps.moving.write", lambda *_, mode: "Error: the disk is full.")
    with raises(ProgramError, match="disk is full"):
        tidy_folder("in")
    assert list(disk) == ["in/a.png"]


def test_a_move_that_fails_is_reported_and_stops_no_other(monkeypatch):
    disk = with_disk(monkeypatch, "a.png", "b.png")
    tidy_folder("in")
    del disk["in/Images/a.png"]
    report = tidy_folder(undo_list(disk))
    assert "Moved 1 of 2 files." in report
    assert "| `Images/a.png` | Not moved." in report


def test_a_damaged_undo_list_is_refused(monkeypatch):
    with_disk(monkeypatch, "tidy-undo-1.json")
    with raises(ProgramError, match="line 1 is not JSON"):
        tidy_folder("in/tidy-undo-1.json")


def test_the_hint_gives_a_command_that_a_shell_takes(monkeypatch):
    disk = with_disk(monkeypatch, "Bo's files/a.png")
    assert r"--task 'in/Bo'\''s files/tidy-undo-" in tidy_folder("in/Bo's files")
    assert "in/Bo's files/Images/a.png" in disk
