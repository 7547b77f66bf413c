"""Runs as a package's tests, in the sandbox: see electron/python/pytest.test.ts."""

from openprogram import Agent, Context, agent
from openprogram.agentic_programming import CancelledError, HostError, LLMError, agentic_function, llm, traced
from openprogram.agentic_programming.testing import raises, recorded_calls
from openprogram.programs.tools.data.csv import read_records, read_rows, scan_rows, write_rows
from openprogram.programs.tools.data.dates import parse_datetime
from openprogram.programs.tools.data.hashing import sha256
from openprogram.programs.tools.data.json import dumps
from openprogram.programs.tools.data.markdown import code, escape, table
from openprogram.programs.tools.files.read import read
from openprogram.programs.workflow.ask_user import ask_user, has_ask_user_handler
from openprogram.programs.workflow.goal import goal
from openprogram.programs.workflow.json_parsing import parse_json
from workflows.flow import flow
from workflows.pinned import pinned


class Base(Agent):
    method_options = {"descend": {"label": "Down", "capture_io": True}}

    def descend(self, depth):
        return self.descend(depth - 1) if depth > 1 else "bottom"

    def numbers(self):
        yield 1

    @staticmethod
    def shout(text):
        return text.upper()


@traced
def countdown(n):
    return n and countdown(n - 1)


def random_texts(alphabet):
    random = __import__("random").Random(1)
    return ["".join(random.choices(alphabet, k=random.randrange(12))) for _ in range(500)]


def test_methods_are_recorded_but_not_generators_or_wrapped_code():
    assert list(Base().numbers()) == [1]
    assert Base().descend.__wrapped__(1) == "bottom"
    assert Base.shout("a") == "A"
    assert recorded_calls() == [{"name": "Base.shout", "input": {"text": "a"}, "output": "A"}]


def test_method_options_merge_down_the_hierarchy():
    class Quiet(Base):
        method_options = {"descend": {"capture_io": False}}

    Quiet().descend(1)
    assert recorded_calls() == [{"name": "Down"}]


def test_only_a_traced_function_may_nest_in_itself_more_than_five_deep():
    assert Base().descend(5) == "bottom"
    with raises(RecursionError):
        Base().descend(6)
    assert recorded_calls()[-1]["error"].startswith("RecursionError")
    assert countdown(10) == 0


def test_bad_options_are_refused():
    for error, attempt in [
        (TypeError, lambda: Agent(colour="red")),
        (TypeError, lambda: agentic_function(colour="red")),
        (TypeError, lambda: llm(7)),
        (TypeError, lambda: llm([{"type": "video"}])),
        (ValueError, lambda: agentic_function(expose="all")),
        (ValueError, lambda: llm("?", effort="heroic")),
        (ValueError, lambda: goal("?", max_rounds=True)),
        (ValueError, lambda: goal("?", max_cost_usd=-1)),
        (ValueError, lambda: goal("?", context_mode="shared")),
    ]:
        with raises(error):
            attempt()


def test_an_option_with_no_effect_warns_at_the_authors_line(recwarn):
    agentic_function(cache=True)
    assert [(warning.filename, "'cache'" in str(warning.message)) for warning in recwarn] == [(__file__, True)]


def test_nothing_is_connected():
    for attempt in [llm, agent, goal, Base()]:
        with raises(LLMError, match="no model provider"):
            attempt("?")
    with raises(HostError, match="flow cannot be called"):
        flow("?")
    assert read("a").startswith("Error: read cannot be called")
    assert (has_ask_user_handler(), ask_user("?")) == (False, None)
    assert pinned("imported") == "imported"


def test_cancellation_is_not_an_ordinary_exception():
    assert not issubclass(CancelledError, Exception)


def test_a_context_is_a_mapping():
    context = Context({"a": 1}, providers={"b": lambda: 2})
    context["c"] = 3
    del context["a"]
    assert dict(context) == {"b": 2, "c": 3}


def test_parse_json_finds_the_object():
    assert parse_json('Not {"a": 0} but\n```json\n{"a": 1}\n```') == {"a": 1}
    for text in random_texts('{}"`\\ a\n'):
        assert parse_json(f"Here {{ it is: {dumps({'a': text.replace('`', '')})} {{") == {"a": text.replace("`", "")}
    for bad in [None, '[{"a": 1}]', "7", "{no}", "[" * 100_000]:
        with raises(ValueError):
            parse_json(bad)


def test_csv_rows_come_back_as_they_were_written():
    texts = random_texts(',"\r\n é')
    rows = [list(pair) for pair in zip(texts, reversed(texts), strict=True)]
    assert read_rows("\ufeff" + write_rows(rows)) == rows


def test_csv_faults_name_their_line():
    rows = scan_rows('a\n"b\nb"\n\n"c"c\nd')
    assert [(row.line, row.cells) for row in rows] == [(1, ["a"]), (2, ["b\nb"]), (5, []), (6, ["d"])]
    with raises(ValueError, match="Line 3 has 1 cells"):
        read_records("a,b\n1,2\n3")


def test_dates_and_digests():
    assert parse_datetime("2026-01-01") == parse_datetime("2026-01-01T09:00+09:00")
    assert sha256("abc").startswith("ba7816bf")


def test_text_stays_text_in_markdown():
    assert escape("![a](b) <i> *c* _d_ snake_case\nnext") == r"!\[a\](b) \<i\> \*c\* \_d\_ snake_case next"
    assert [escape("# a"), escape("1. a"), escape("- a")] == [r"\# a", r"1\. a", r"\- a"]
    assert code("`a`") == "`` `a` ``"
    assert table(["A"], [[code("a|b")]]) == "| A |\n| --- |\n| `a\\|b` |"
