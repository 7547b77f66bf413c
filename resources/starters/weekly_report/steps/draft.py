from openprogram.programs.tools.data.regex import IGNORECASE, search
from openprogram.programs.workflow.goal import goal
from openprogram.programs.workflow.planning import plan_parameters
from workflows.release_notes import release_notes


def draft_report(request: str) -> str:
    stated = search(r"\b(last|past) (\d{1,4} )?(day|week|month|year)s?\b(?!['’])", request, IGNORECASE)
    period = stated[0].lower() if stated else "last 7 days"
    notes = release_notes(period)
    # What the notes leave out, the report does too, whether or not the model says so.
    caveats = [line for line in notes.splitlines() if line.startswith("> ")]
    return "\n\n".join([write_report(request, period, notes), *caveats])


def write_report(request: str, period: str, notes: str) -> str:
    commit_count = notes.count("\n- ")
    if commit_count == 0:
        return f"There were no commits in the {period}, so there is nothing to report."
    plan = plan_parameters(
        request,
        parameters={
            "effort": ["low", "medium", "high"],
            "max_rounds": {"min": 1, "max": 3, "integer": True},
            "timeout_s": [120, 300],
            "max_elapsed_s": [300, 900, 1800],
            "max_tokens": [30_000, 100_000, 300_000],
        },
        fallback={"effort": "medium", "max_rounds": 2, "timeout_s": 300, "max_elapsed_s": 900, "max_tokens": 100_000},
        fixed={"judge_effort": "low", "judge_timeout_s": 120},
        relations=[{"sum": ["timeout_s", "judge_timeout_s"], "at_most": "max_elapsed_s"}],
        facts=f"The report covers {commit_count} commits.",
    )
    return goal(
        f"Write a Markdown report on the {period} from the commits below. Lead with what matters most to its readers, "
        "and cite a commit's hash for each claim. Look a commit up where its message is unclear.\n"
        f"<request>\n{request}\n</request>\n<commits>\n{notes}\n</commits>",
        tools=["git_show"],
        **plan,
    )
