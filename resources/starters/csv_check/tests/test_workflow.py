from openprogram import ProgramError
from openprogram.agentic_programming.testing import raises
from workflows.csv_check import csv_check


def check(monkeypatch, text):
    monkeypatch.setattr("workflows.csv_check.workflow.read_text", lambda path: text)
    return csv_check("orders.csv")


def problems(report):
    return [line[2:] for line in report.splitlines() if line.startswith("- ")]


def column(monkeypatch, *values):
    """The type of a column of these values, and its problems."""
    report = check(monkeypatch, "id\tx\n" + "".join(f"{id}\t{value}\n" for id, value in enumerate(values)))
    return report.partition("| `x` | ")[2].split()[0], problems(report)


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


def test_a_mark_inside_the_cells_is_not_the_delimiter(monkeypatch):
    for text, last_column in {
        "Artikel;Preis, netto\nApfel;1,50\n": "`Preis, netto` | number",
        "Artikel;Preis,netto\nApfel;1,50\n": "`Preis,netto` | number",
        "Name, Vorname, Titel;Alter\nLee, Ann, Dr.;36\n": "`Alter` | integer",
        "Name, first\tCity, state\nLee, Ann\tErie, PA\n": "`City, state` | text",
        "name,tags\nBo,a;b;c\nCy,d;e;f\nDi,g;h;i\n": "`tags` | text",
        "id,a|b|c\n1,2\n3,4\n": "`a\\|b\\|c` | integer",
    }.items():
        report = check(monkeypatch, text)
        assert "2 columns, 0 problems." in report
        assert report.splitlines()[-1].startswith(f"| {last_column} |")


def test_what_the_file_leaves_open_is_said(monkeypatch):
    assert "split at commas. The semicolons would make a table too" in check(monkeypatch, "a,b;c\nd,e;f\n")
    assert "split at" not in check(monkeypatch, "Artikel;Preis, netto\nApfel;1,50\n")
    assert "| `a,b` |" in check(monkeypatch, "sep=;\na,b;c\nd,e;f\n")
    assert "could be `DD/MM/YYYY` or `MM/DD/YYYY`" in check(monkeypatch, "day\n01/02/2026\n03/04/2026\n")
    assert "could be" not in check(monkeypatch, "day\n01/02/2026\n13/04/2026\n")
    assert "could be dates that a spreadsheet saved" in check(monkeypatch, "day\n46070\n46082\n")
    assert "Line 1 was taken as the header, though it looks like data" in check(monkeypatch, "1,2\n3,4\n")


def test_titles_of_several_cells_and_totals_are_no_rows_of_data(monkeypatch):
    for title, mark in [("Sales, first quarter", ";"), ("Sales, first quarter", ","), ("Who,,What,", ",")]:
        rows = "name,city,price,paid\nBo,Oslo,1,yes\nCy,Rome,2,no\nTotal,,3,\n".replace(",", mark)
        found = problems(check(monkeypatch, f"{title}\n{rows}"))
        assert found == ["Line 1 stands above the header", "Line 5 looks like a row of totals"]


def test_dates_and_numbers_as_people_write_them(monkeypatch):
    for kind, values in {
        "date": "17/02/2026|2/17/26 9:05 PM|17.02.2026|17 Feb 2026|17-Feb-26|Feb 17, 2026|3. März 2026|2026/02/17",
        "number": "1,234.50|1.234,50|1'234.5|1,23,456|.5|1.2E+03|$-19.99|1,50 €|12%",
        "text": "31/02/2026|1.2.26|17 Foo 2026|1,2,3|10.0.0.1|555-1234|(12|1e",
    }.items():
        for value in values.split("|"):
            assert (value, *column(monkeypatch, value)) == (value, kind, [])


def test_a_value_that_is_written_unlike_its_column_is_a_problem(monkeypatch):
    for kind, usual, odd, spelling in [
        ("date", "2026-02-17", "17/02/2026", "YYYY-MM-DD"),
        ("date", "17/02/2026", "02/17/2026", "DD/MM/YYYY"),
        ("number", "1,50", "2.50", "1,5"),
        ("number", "1.50", "$2.50", "1.5"),
        ("number", "1.50", "(2.50)", "1.5"),
    ]:
        problem = f"Line 4: `{odd}` in the {kind} column `x`, where values look like `{spelling}`"
        assert column(monkeypatch, usual, usual, odd) == (kind, [problem])


def test_a_long_list_is_cut_and_counted(monkeypatch):
    assert check(monkeypatch, "a\n" + "1\n" * 31).endswith("- and 5 more")


def test_no_path_and_no_header_are_refused(monkeypatch):
    with raises(ProgramError, match="Give the path"):
        csv_check(" ")
    with raises(ProgramError, match="no header"):
        check(monkeypatch, "\n")


def test_any_text_gets_a_report_or_a_sentence(monkeypatch):
    pieces = [*',;\t|"\r\n\n\n .-/(%a1٣²', "17", "02", "2026", "Feb", "9:05", "sep=", "\ufeff", "Total"]
    seed = 7
    for length in range(600):
        text = ""
        for _ in range(length % 40):
            seed = seed * 48271 % 2147483647
            text += pieces[seed % len(pieces)]
        try:
            assert check(monkeypatch, text).startswith("# Check of")
        except ProgramError as error:
            assert "no header row" in str(error)
