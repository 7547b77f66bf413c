from openprogram.agentic_programming.testing import raises
from workflows.csv_check import csv_check


def check(monkeypatch, text):
    monkeypatch.setattr("workflows.csv_check.workflow.read_text", lambda path: text)
    return csv_check("orders.csv")


def test_a_clean_file_gets_its_types_and_blanks(monkeypatch):
    report = check(monkeypatch, 'id,price,day,paid,note\n1,2.50,2026-01-31,yes,"a, b"\n2,3,2026-02-01,no,\n')
    assert "2 rows, 5 columns, 0 problems." in report
    assert report.splitlines()[-5:] == [
        "| `id` | integer | 0 | 2 |",
        "| `price` | number | 0 | 2 |",
        "| `day` | date | 0 | 2 |",
        "| `paid` | boolean | 0 | 2 |",
        "| `note` | text | 1 | 1 |",
    ]


def test_each_problem_names_its_line(monkeypatch):
    report = check(monkeypatch, 'id,id\n1,"two\nlines"\n2,b\n2,b\nn/a,c\n3\n4,"open')
    assert [line for line in report.splitlines() if line.startswith("- ")] == [
        "- Column 2 repeats the name `id`",
        "- Line 7: 1 cell instead of 2",
        "- Line 8: broken quoting (unexpected end of data)",
        "- Line 5 repeats line 4",
        "- Line 6: `n/a` in the integer column `id`",
    ]


def test_a_spreadsheets_export_gives_the_same_report(monkeypatch):
    assert check(monkeypatch, "\ufeff名前;n\r\nå;1\r\n") == check(monkeypatch, "名前,n\nå,1\n")


def test_titles_and_empty_rows_are_named_and_kept_out_of_the_table(monkeypatch):
    report = check(monkeypatch, "sep=;\nSales;\nid;price\n1;1.234,50\n  \n2;1\u00a0234,5\n3;7,1\n;\n")
    assert "3 rows, 2 columns, 4 problems." in report
    assert "| `price` | number | 0 | 3 |" in report
    assert report.splitlines()[-4:] == [
        "- Line 1 stands above the header",
        "- Line 2 stands above the header",
        "- Line 5 has no values",
        "- Line 8 has no values",
    ]


def test_a_stray_comma_in_a_single_column_is_no_header(monkeypatch):
    assert check(monkeypatch, "name\nBo\nLee, Ann\nCy\n").endswith("- Line 3: 2 cells instead of 1")


def test_a_long_list_is_cut_and_counted(monkeypatch):
    assert check(monkeypatch, "a\n" + "1\n" * 31).endswith("- and 5 more")


def test_no_path_and_no_header_are_refused(monkeypatch):
    with raises(ValueError, match="Give the path"):
        csv_check(" ")
    with raises(ValueError, match="no header"):
        check(monkeypatch, "\n")
